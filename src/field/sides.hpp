#pragma once

#include <karst/geometry.hpp>

#include "field/chunk.hpp"

namespace karst::detail {

/// The six planes that cut a volume off, in voxels. At a coarse level they may pass through voxels.
struct Sides {
    Vec3 min, max;

    static Sides of(const VoxelBox& bounds);

    bool hold(Vec3 point) const {
        return min.x <= point.x && point.x <= max.x && min.y <= point.y && point.y <= max.y &&
               min.z <= point.z && point.z <= max.z;
    }
    /// The voxels whose centres lie between them.
    VoxelBox voxels() const;
    /// In voxels 2^`level` times as large. Two that would have no centre between them move apart,
    /// so that a thin volume does not vanish.
    Sides coarser(int level) const;
};

/// Makes air of what lies outside the sides, with the distances of a flat face on each.
void clip_distances(const Sides& sides, const VoxelBox& box, Steps* distance);

}  // namespace karst::detail
