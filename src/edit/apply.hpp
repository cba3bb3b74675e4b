#pragma once

#include <karst/jobs.hpp>

#include "edit/chunk_changes.hpp"
#include "edit/voxel_edit.hpp"
#include "field/palette.hpp"

namespace karst::detail {

/// The one edit function. It changes nothing itself: the caller commits the record, or drops it.
/// Workers share the chunks of a large edit, so they must be able to read the field.
ChunkChanges apply(const VoxelEdit& edit, const Field& field, const Palette& palette,
                   JobSystem* workers = nullptr);

}  // namespace karst::detail
