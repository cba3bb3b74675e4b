#pragma once

#include <algorithm>

#include "core/bounds.hpp"
#include "volume/volume_view.hpp"

// How far from its first place a plant, and its collider, can be.
namespace karst::detail {

// How many voxels a plant follows a floor or a ceiling up and down, and a wall in and out.
inline constexpr int floor_reach = 64;
inline constexpr int wall_reach = 4;
/// A home is within a voxel of its chunk, and the cell around it within two.
inline constexpr int home_margin = 2;

/// The world's Y axis, in the volume's space.
inline Vec3 up_in(const VolumeView& volume) {
    return volume.frame().transform().rotation.inverse() * Vec3{0, 1, 0};
}

/// Holds all the voxels that a plant from `box` can follow its ground to, or depend on.
inline VoxelBox roaming_range(const VolumeView& volume, const VoxelBox& box) {
    const std::array up = parts(up_in(volume));
    VoxelPos reach;
    for (int axis = 0; axis < 3; ++axis) {
        const std::int32_t vertical = floor_to_grid(std::abs(up[axis]) * floor_reach) + 1;
        reach[axis] = std::max(vertical, wall_reach) + home_margin;
    }
    return {box.min - reach, box.max + reach};
}

struct ColliderSize {
    double radius = 0, height = 0;
};

inline constexpr ColliderSize largest_collider{8, 32};

inline ColliderSize collider_size(const FoliageDef& type, double scale) {
    return {std::min(type.collider_radius * scale, largest_collider.radius),
            std::min(type.collider_height * scale, largest_collider.height)};
}

/// Holds the collider of any plant of that type, as an offset from where it meets the ground.
inline Bounds collider_reach(const VolumeView& volume, const FoliageDef& type) {
    const auto [radius, height] =
        collider_size(type, std::max(type.max_scale, volume.plants().largest_scale()));
    if (type.stance != Stance::upright) return bounds_around({}, height + 2 * radius);
    return {{-radius, -2 * radius, -radius}, {radius, height, radius}};
}

}  // namespace karst::detail
