#pragma once

#include <karst/voxels.hpp>

#include "edit/chunk_changes.hpp"
#include "volume/volume_tree.hpp"

// Boxes of voxels as the game reads and writes them.
namespace karst::detail {

Result<VoxelGrid> find_voxel_grid(const VolumeFinder& volumes, VolumeId id);
Result<VoxelData> read_voxel_box(const VolumeFinder& volumes, VolumeId id, const VoxelRange& range);

Result<> check(const VoxelRange& range);
/// What writing the voxels would change; their range has passed its check. Bedrock and fixed voxels
/// stay, and rock stays in bounds.
Result<ChunkChanges> changes_to_write(const VolumeView& volume, const VoxelData& voxels);

}  // namespace karst::detail
