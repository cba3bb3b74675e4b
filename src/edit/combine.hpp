#pragma once

#include <span>

#include <karst/ids.hpp>

#include "field/chunk_bits.hpp"
#include "field/solid.hpp"

namespace karst::detail {

/// The distances from a chunk's voxels to a shape.
using ChunkShape = std::array<Steps, chunk_voxels>;

/// Of the solids together, in the box of one chunk.
ChunkShape shape_of(std::span<const Solid> solids, const VoxelBox& box);

/// Adds the shape as rock of the material, or with none removes it. Writes all distances and
/// materials of `after`, and gives the voxels in which they differ.
ChunkBits combine(const Chunk& before, const ChunkShape& shape, MaterialId material, Chunk& after);

}  // namespace karst::detail
