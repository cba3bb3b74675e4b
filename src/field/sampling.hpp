#pragma once

#include <array>
#include <bit>

#include <karst/geometry.hpp>
#include <karst/ids.hpp>

#include "core/cubic.hpp"
#include "core/maths.hpp"
#include "field/base.hpp"

namespace karst::detail {

/// The space between the centres of eight voxels. Corner i is 1 further along X, Y and Z for its
/// bits 0, 1 and 2. Points are in voxels, in the volume's space.
struct Cell {
    static constexpr std::uint64_t signs = 0x8080808080808080;

    VoxelPos first;
    std::array<Steps, 8> distance;
    std::array<std::uint8_t, 8> material;

    static VoxelPos around(Vec3 point);
    static constexpr VoxelPos offset(int corner) {
        return {corner & 1, corner >> 1 & 1, corner >> 2};
    }

    Vec3 centre(int corner) const { return centre_of(first + offset(corner)); }
    bool has_rock() const { return (std::bit_cast<std::uint64_t>(distance) & signs) != 0; }
    bool has_air() const { return (std::bit_cast<std::uint64_t>(distance) & signs) != signs; }
    /// Interpolated, in voxels.
    double distance_at(Vec3 point) const { return distance_along(point, {}).a; }
    /// The same along a line from the point.
    Cubic distance_along(Vec3 point, Vec3 direction) const;
    /// Zero where the distance is the same all around.
    Vec3 normal_at(Vec3 point) const;
    /// The nearest corner that is rock; any corner if none is.
    int nearest_rock(Vec3 point) const;
    MaterialId material_at(Vec3 point) const { return {material[nearest_rock(point)]}; }
};

/// Reads voxels that lie near each other without looking up their chunk each time.
class VoxelCursor {
public:
    explicit VoxelCursor(const Field& field) : field_(field) {}

    const Chunk& chunk_at(VoxelPos voxel);
    Cell cell(VoxelPos first);

private:
    struct Slot {
        ChunkPos position;
        ChunkRef chunk;
    };

    const Field& field_;
    std::array<Slot, 8> slots_;
};

}  // namespace karst::detail
