#pragma once

#include <karst/ids.hpp>

#include "field/chunk.hpp"

namespace karst::detail {

/// The distances from a chunk's voxels to a shape.
using ChunkShape = std::array<Steps, chunk_voxels>;

// These write all distances and materials of `after`.
void remove_shape(const Chunk& before, const ChunkShape& shape, Chunk& after);
void add_shape(const Chunk& before, const ChunkShape& shape, MaterialId material, Chunk& after);

}  // namespace karst::detail
