#pragma once

#include <karst/result.hpp>
#include <karst/shapes.hpp>

#include "core/affine.hpp"
#include "core/extent.hpp"
#include "field/brick_grid.hpp"

namespace karst::detail {

/// Checks the mesh, and gives the extent of the positions that its triangles use.
Result<Extent> check_mesh(const TriangleMesh& mesh);

/// The solid in which the mesh's winding number is beyond ±½, with distances up to `reach` cells,
/// 1 to 31. The grid's space is the one that `to_grid` maps the mesh into. There it must lie
/// within 16,000 cells of the origin along each axis, in a box of at most 2³⁰ cells.
Result<BrickGrid<float>> voxelize(const TriangleMesh& mesh, const Affine& to_grid, int reach);

}  // namespace karst::detail
