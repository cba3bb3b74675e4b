#pragma once

#include "field/chunk_bits.hpp"
#include "field/voxel_map.hpp"
#include "volume/volume_tree.hpp"

// Where volumes overlap, a voxel is covered, and does not count, while its centre lies in the rock
// of a volume that comes before its own.
namespace karst::detail {

/// The volumes that may cover voxels of the box.
VolumeFinder::Volumes covers_of(const VolumeFinder& volumes, const VolumeView& volume,
                                const VoxelBox& box);

/// Those of some voxels of a chunk that `cover` covers. `map` leads into its space. A box
/// there that holds their centres keeps it from reading further.
Result<ChunkBits> covered_by(const PagedField& cover, const VoxelMap& map, ChunkPos position,
                             const ChunkBits& voxels, const std::optional<VoxelBox>& within = {});

}  // namespace karst::detail
