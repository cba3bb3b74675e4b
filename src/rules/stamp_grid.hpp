#pragma once

#include "core/affine.hpp"

namespace karst::detail {

/// A space between a mesh's and a volume's, in which the mesh is voxelized.
struct StampGrid {
    /// The stamp's scale, rounded to a power of 2^¼ along each axis, and its shear, rounded to
    /// eighths. It has no turn, mirror or offset, so many placings share it.
    Affine from_mesh;
    /// The rest, which keeps lengths to within a sixth.
    Affine from_volume;
};

/// `to_volume` must leave the mesh a volume.
StampGrid grid_for(const Affine& to_volume);

}  // namespace karst::detail
