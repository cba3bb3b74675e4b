#pragma once

#include "edit/voxel_edit.hpp"
#include "field/chunk_bits.hpp"
#include "field/palette.hpp"

namespace karst::detail {

/// Repaints the rock of a chunk that is `inside`, but for bedrock.
void paint(const Repaint& repaint, const ChunkBits& inside, const Base& base,
           const Palette& palette, ChunkPos position, Chunk& chunk);

}  // namespace karst::detail
