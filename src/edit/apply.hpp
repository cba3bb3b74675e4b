#pragma once

#include <karst/jobs.hpp>

#include "edit/chunk_changes.hpp"
#include "edit/voxel_edit.hpp"
#include "field/palette.hpp"

namespace karst::detail {

struct GroundAround;

/// The one edit function. It changes nothing itself: the caller commits the record, or drops it.
/// Workers share the chunks of a large edit, so they must be able to read the field.
/// Without `around`, a brush finds air beyond the sides.
ChunkChanges apply(const VoxelEdit& edit, const Field& field, const Palette& palette,
                   JobSystem* workers = nullptr, const GroundAround* around = nullptr);

}  // namespace karst::detail
