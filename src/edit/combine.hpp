#pragma once

#include <span>

#include <karst/ids.hpp>

#include "field/solid.hpp"

namespace karst::detail {

/// The distances from a chunk's voxels to a shape.
using ChunkShape = std::array<Steps, chunk_voxels>;

/// Of the solids together, in the box of one chunk.
ChunkShape shape_of(std::span<const Solid> solids, const VoxelBox& box);

// These write all distances and materials of `after`.
void remove_shape(const Chunk& before, const ChunkShape& shape, Chunk& after);
void add_shape(const Chunk& before, const ChunkShape& shape, MaterialId material, Chunk& after);

}  // namespace karst::detail
