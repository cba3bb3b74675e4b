#pragma once

#include <array>
#include <cmath>

#include <karst/geometry.hpp>

#include "core/coords.hpp"

// Maths that gives the same bits on every machine.
namespace karst::detail {

double sin_degrees(double degrees);
double cos_degrees(double degrees);

/// `r` scaled to unit length.
Rotation unit(Rotation r);

constexpr std::array<double, 3> parts(Vec3 v) { return {v.x, v.y, v.z}; }

/// In voxels: voxel `v` reaches from `corner_of(v)` to one more along each axis.
constexpr Vec3 corner_of(VoxelPos v) { return {1.0 * v.x, 1.0 * v.y, 1.0 * v.z}; }
constexpr Vec3 centre_of(VoxelPos v) { return corner_of(v) + Vec3{0.5, 0.5, 0.5}; }

/// Rounds down. Values far beyond any volume are clamped, so that sums of two cannot overflow.
inline std::int32_t floor_to_grid(double value) {
    constexpr double limit = 1 << 29;
    return static_cast<std::int32_t>(std::floor(std::clamp(value, -limit, limit)));
}
inline VoxelPos voxel_at(Vec3 p) {
    return {floor_to_grid(p.x), floor_to_grid(p.y), floor_to_grid(p.z)};
}

/// Half the edges of the box along the axes that holds a turned box.
Vec3 turned_extent(Rotation rotation, Vec3 half_size);

/// From a point to the nearest of the box's voxels, in voxels; 0 inside.
double distance_to(const VoxelBox& box, Vec3 point);

}  // namespace karst::detail
