#pragma once

#include <map>
#include <span>

#include "edit/chunk_changes.hpp"
#include "field/base.hpp"
#include "field/voxel_set.hpp"

// Taking islands out of a field.
namespace karst::detail {

/// An island by itself: its rock, and the band of air around it.
std::map<ChunkPos, ChunkRef> copy_island(const Field& field, const VoxelSet& island);

/// Leaves air, with no trace in the distances, and the rock around as it is.
ChunkChanges remove_islands(const Field& field, std::span<const VoxelSet> islands);

}  // namespace karst::detail
