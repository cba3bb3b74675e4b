#pragma once

#include <array>

#include <karst/geometry.hpp>
#include <karst/ids.hpp>

#include "field/base.hpp"

namespace karst::detail {

/// The space between the centres of eight voxels. Corner i is 1 further along X, Y and Z for its
/// bits 0, 1 and 2. Points are in voxels, in the volume's space.
struct Cell {
    VoxelPos first;
    std::array<Steps, 8> distance;
    std::array<std::uint8_t, 8> material;

    static VoxelPos around(Vec3 point);

    bool has_rock() const;
    /// Interpolated, in voxels.
    double distance_at(Vec3 point) const;
    /// Zero where the distance is the same all around.
    Vec3 normal_at(Vec3 point) const;
    /// That of the nearest corner that has one.
    MaterialId material_at(Vec3 point) const;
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
