#pragma once

#include "edit/combine.hpp"
#include "edit/voxel_edit.hpp"
#include "field/palette.hpp"

namespace karst::detail {

/// Repaints the rock of a chunk that is inside the shape, but for bedrock. Within half a voxel of
/// the shape's surface, paint of full weight becomes soft, so that meshes with weights show where
/// between the voxels' centres it ends.
void paint(const Repaint& repaint, const ChunkShape& shape, const Base& base,
           const Palette& palette, ChunkPos position, Chunk& chunk);

}  // namespace karst::detail
