#pragma once

#include "edit/chunk_changes.hpp"

namespace karst::detail {

/// Takes out of the changes all that they remove from the rock of the lowest layer of `bounds`.
void keep_lowest_layer(const VoxelBox& bounds, ChunkChanges& changes);

}  // namespace karst::detail
