#pragma once

#include "field/chunk_bits.hpp"
#include "field/grid.hpp"

// Carries edits from one level of detail to the next coarser one.
namespace karst::detail {

/// A coarse voxel rests on those this near to it, and on their finer ones.
inline constexpr int coarsen_margin = 2;

/// The voxels of one box and its margin, at two levels.
struct LevelPair {
    Grid fine, fine_base, coarse_base;
};

/// Writes `part` of a coarse chunk. It differs from its base only near where the finer level does,
/// and gets a full band of distances of its own. `lost` gets the voxels at which the finer level
/// has a wall or an opening that this one lacks.
void coarsen(const LevelPair& levels, const VoxelBox& part, Chunk& chunk, ChunkBits& lost);

}  // namespace karst::detail
