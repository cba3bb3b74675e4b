#pragma once

#include "mesh/kernel.hpp"

// The smooth style, marching cubes: a vertex between each two voxels that the surface parts, and
// triangles in each cell that it crosses.
namespace karst::detail {

/// The grid is the piece, of 16 or 32 voxels a side, with one more layer on its near sides and two
/// on its far ones. Leaves the rock voxel of each vertex and the material of each triangle in the
/// scratch memory.
Geometry march(const KernelJob& job, KernelScratch& scratch);

}  // namespace karst::detail
