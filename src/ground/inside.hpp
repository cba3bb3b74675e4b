#pragma once

#include "field/brick_grid.hpp"
#include "ground/grid_mesh.hpp"

namespace karst::detail {

/// Takes the distances to the mesh's triangles, and makes them negative where its winding number is
/// beyond ±½. Where that solid ends without a triangle, as over a hole, it adds the distances to
/// that lid.
void mark_inside(const GridMesh& mesh, BrickGrid<float>& distances);

}  // namespace karst::detail
