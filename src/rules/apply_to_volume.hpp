#pragma once

#include <karst/jobs.hpp>

#include "edit/chunk_changes.hpp"
#include "edit/voxel_edit.hpp"
#include "volume/volume_tree.hpp"

namespace karst::detail {

/// The other volumes whose voxels decide what the edit does to this one. Only a brush or a smoothed
/// dig has any, and only near the volume's sides.
VolumeFinder::Volumes neighbours_read(const VoxelEdit& edit, const VolumeView& volume,
                                      const VolumeFinder& volumes);

/// Pins all that the edit reads, and works out what it changes.
Result<ChunkChanges> apply_to_volume(const VoxelEdit& edit, const VolumeView& volume,
                                     const VolumeFinder::Volumes& neighbours = {},
                                     JobSystem* workers = nullptr);

}  // namespace karst::detail
