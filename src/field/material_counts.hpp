#pragma once

#include <array>
#include <cstdint>

#include "field/chunk.hpp"

namespace karst::detail {

/// Solid voxels by material id. The count at 0 means nothing.
using MaterialCounts = std::array<std::int64_t, 256>;

void count_voxels(const Chunk& chunk, MaterialCounts& census);

/// Counts each voxel whose material differs: what it was as lost, and what it is as gained.
/// Gives their number. They all lie in `part`.
std::int64_t count_changes(const Chunk& before, const Chunk& after, MaterialCounts& lost,
                           MaterialCounts& gained, const VoxelBox& part = voxels_of(ChunkPos{}));

}  // namespace karst::detail
