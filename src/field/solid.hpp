#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <utility>

#include <karst/geometry.hpp>

#include "field/chunk.hpp"

namespace karst::detail {

/// A simple shape in a volume's own space, in whole numbers, so that it is the same everywhere.
struct Solid {
    enum class Kind : std::uint8_t { sphere, ellipsoid, box, cylinder, capsule };

    static constexpr int unit_shift = 10;
    /// Lengths are in this many parts of a voxel.
    static constexpr std::int64_t unit = 1 << unit_shift;
    static constexpr std::int64_t max_length = unit << 28;
    static constexpr std::array<std::int16_t, 4> unturned = {0, 0, 0, INT16_MAX};

    /// From lengths in voxels. Cylinders and capsules stand along their own Y; a capsule's half
    /// size is its radius, half the line between its ends, and its radius again.
    static Solid of(Kind kind, Vec3 centre, Vec3 half_size, Rotation rotation = {});

    Kind kind = Kind::sphere;
    std::array<std::int64_t, 3> centre{};
    std::array<std::int64_t, 3> half_size{};      ///< At least 1 each.
    std::array<std::int16_t, 4> turn = unturned;  ///< A quaternion of any length above 0.

    Vec3 centre_in_voxels() const;
    Vec3 half_size_in_voxels() const;
    Rotation rotation() const;
    /// Every voxel outside this box is deep air.
    VoxelBox box() const;
    /// Of a sphere: the squared distances from its centre within which all is deep rock, and beyond
    /// which all is deep air.
    std::pair<double, double> squared_band() const;
    /// Deep air or deep rock, if it is plain that all voxels of the box are.
    std::optional<Steps> uniform_in(const VoxelBox& voxels) const;
};

/// Adds the solid to the distances of a box, laid out as in a GridView: each becomes the lesser.
void add_solid(const Solid& solid, const VoxelBox& box, Steps* distance);

}  // namespace karst::detail
