#pragma once

#include <span>

#include "mesh/nearby_volumes.hpp"

// A mesh is rounded where its surface meets a side of its volume, so two volumes that share a face
// would show a groove. Where the ground goes on in the other volume, a mesh therefore gets a
// flange: two more voxels of rock, which follow the other's surface and then dip under it. No
// vertices have to match, so the volumes may differ in voxel size, turn and level.
namespace karst::detail {

inline constexpr int flange_width = 2;
/// A flange rests on the voxels up to this far from it.
inline constexpr int flange_reach = flange_width + 3;

/// The box, and the voxels of the volume whose flanges can reach into it from outside.
constexpr VoxelBox with_flange_roots(VoxelBox box, const VoxelBox& bounds) {
    for (int axis = 0; axis < 3; ++axis) {
        if (box.min[axis] >= bounds.max[axis]) box.min[axis] -= flange_width;
        if (box.max[axis] <= bounds.min[axis]) box.max[axis] += flange_width;
    }
    return box;
}

/// The grid holds voxels of the first volume. Two that have any of its rock agree on what they
/// share.
void add_flanges(std::span<NearbyVoxels> volumes, const GridView& grid);

}  // namespace karst::detail
