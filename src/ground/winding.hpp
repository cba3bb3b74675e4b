#pragma once

#include "core/coords.hpp"
#include "ground/rim_tree.hpp"

// Hang a curtain from a mesh's rim to infinity along +X, and the mesh is closed. No row crosses
// that curtain, so the mesh's winding number is the row's count of crossings, less the curtain's
// own winding number. The second part rests on the rim alone, and is zero for a closed mesh.
namespace karst::detail {

/// What a rim adds to the count of crossings at a point, to give the winding number.
struct RimWinding {
    double value = 0;
    Vec3 gradient = {};
    double clearance = Extent::huge;  ///< The rim is no nearer than this.
};

/// Far groups of edges count as one, as far triangles do in Barill et al. 2018, "Fast winding
/// numbers for soups and clouds". The point must lie on a row.
RimWinding rim_winding(const RimTree& rim, Vec3 point);

/// Whether the curtain may part two samples of the box. Across it the value jumps by a whole
/// number.
bool meets_curtain(const RimTree& rim, const VoxelBox& box);

}  // namespace karst::detail
