#pragma once

#include "field/brick_grid.hpp"
#include "ground/grid_mesh.hpp"

namespace karst::detail {

/// The distance from each sample around the mesh to the nearest triangle, up to `reach` cells.
BrickGrid<float> band_distances(const GridMesh& mesh, int reach);

}  // namespace karst::detail
