#pragma once

#include "edit/chunk_changes.hpp"
#include "edit/voxel_edit.hpp"
#include "field/palette.hpp"

namespace karst::detail {

/// The one edit function. It changes nothing itself: the caller commits the record, or drops it.
ChunkChanges apply(const VoxelEdit& edit, const Field& field, const Palette& palette);

}  // namespace karst::detail
