#pragma once

#include "field/voxel_map.hpp"
#include "volume/volume_tree.hpp"

// The volumes that stay in their place are one ground: the union of their rock.
namespace karst::detail {

/// Whether it is part of the one ground: no body, nothing that a dig makes one, and no interior.
inline bool is_ground(const VolumeView& volume) {
    return !volume.traits().is_movable && !volume.traits().has_owner && !volume.motion();
}

/// Whether `a` comes first where both have rock: an object, or else the one with the smaller
/// voxels, the smaller box or the lesser name. Ids do not count, since they differ between runs.
bool precedes(const VolumeView& a, const VolumeView& b);

/// The other ground volumes that come within a voxel of the box, in order of precedence. None if
/// the volume itself is not ground.
VolumeFinder::Volumes neighbours_of(const VolumeFinder& volumes, const VolumeView& volume,
                                    const VoxelBox& box);

}  // namespace karst::detail
