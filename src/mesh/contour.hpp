#pragma once

#include <span>

#include "mesh/kernel.hpp"

// The contoured and blocky styles: a vertex in each cell that the surface crosses, and a quad
// between each two voxels that it parts. For cubes the vertex stays on the cell's point.
namespace karst::detail {

/// The grid is the piece, of 16 or 32 voxels a side, and two more layers on its far sides. Leaves
/// the cell of each vertex and the material of each triangle in the scratch memory.
Geometry contour(const KernelJob& job, KernelScratch& scratch);

/// The distances at a cell's corners. Bits 0, 1 and 2 of the index are X, Y and Z.
using CellCorners = std::array<Steps, 8>;

struct CellVertex {
    Float3 offset;  ///< From the cell's point, in steps of the vertex grid.
    Float3 normal;
};

/// The same vertices as `contour` gives these cells.
std::vector<CellVertex> place_in_cells(std::span<const CellCorners> cells, const MeshStyle& style);

}  // namespace karst::detail
