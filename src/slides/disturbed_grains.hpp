#pragma once

#include <map>

#include "volume/volume_set.hpp"

namespace karst::detail {

/// The voxels of each volume whose grains a commit may have set moving: those beside rock that it
/// has removed, added or repainted, and those that nothing holds any more. It reads no storage, so
/// some may turn out to be no grains.
///
/// A commit that restores voxels puts them back at rest. It disturbs only what it leaves as it is,
/// beside what it opens, and nothing that is still as the designer made it.
std::map<VolumeId, VoxelSet> find_disturbed_grains(const Commit& commit, const VolumeSet& volumes);

/// The voxels of other volumes' edited chunks that lie in or beside a volume's box.
Result<std::map<VolumeId, VoxelSet>> find_grains_beside(const VolumeView& volume,
                                                        const VolumeSet& volumes);

/// The voxels whose material the changes alter.
VoxelSet altered_by(const ChunkChanges& changes);

void add_all(VoxelSet& set, const VoxelSet& more);
VoxelSet without(const VoxelSet& set, const VoxelSet& others);

}  // namespace karst::detail
