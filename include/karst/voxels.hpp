#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <karst/export.h>
#include <karst/geometry.hpp>
#include <karst/ids.hpp>

namespace karst {

/// A voxel of one volume, counted along the volume's own axes from its lowest corner.
struct VoxelIndex {
    std::int32_t x = 0, y = 0, z = 0;  ///< Inside the volume, from 0 to below VoxelGrid::size.

    friend bool operator==(const VoxelIndex&, const VoxelIndex&) = default;
};

/// A box of voxels. It may reach outside its volume, where all is air.
struct VoxelRange {
    /// The most voxels in one read or write. A side of under 16 counts as 16.
    static constexpr std::int64_t max_voxels = std::int64_t{1} << 24;

    VoxelIndex first = {};  ///< Its lowest corner, each part within ±2²⁹.
    VoxelIndex size = {};   ///< How many voxels it has along each axis, 1 or more.

    /// The length of each array of a VoxelData for this box.
    constexpr std::size_t count() const {
        return static_cast<std::size_t>(size.x) * static_cast<std::size_t>(size.y) *
               static_cast<std::size_t>(size.z);
    }
    /// Where those arrays have a voxel of the box. They run along X, then Y, then Z.
    constexpr std::size_t offset_of(VoxelIndex voxel) const {
        const auto row = std::int64_t{voxel.z - first.z} * size.y + (voxel.y - first.y);
        return static_cast<std::size_t>(row * size.x + (voxel.x - first.x));
    }
    /// The inverse of `offset_of`. The offset must be below `count`.
    constexpr VoxelIndex index_at(std::size_t offset) const {
        const auto i = static_cast<std::int32_t>(offset);
        return {first.x + i % size.x, first.y + i / size.x % size.y, first.z + i / size.x / size.y};
    }

    friend bool operator==(const VoxelRange&, const VoxelRange&) = default;
};

/// Where a volume's voxels lie in the world, from WorldQueries::voxel_grid.
struct VoxelGrid {
    Transform transform = {};  ///< Of the volume's centre.
    double voxel_size = 1;     ///< Metres.
    VoxelIndex size = {};      ///< How many voxels the volume has along each axis.

    /// The voxel that holds a point, also outside the volume. Each part stops at ±2²⁹.
    KARST_API VoxelIndex index_at(WorldPos point) const;
    /// The centre of a voxel, which is where its distance is measured.
    KARST_API WorldPos centre_of(VoxelIndex voxel) const;
    /// A box that holds every voxel that `region` touches, also outside the volume.
    KARST_API VoxelRange range_around(const Bounds& region) const;
};

/// The materials that a voxel has besides its own, which has the rest of a total weight of 255 and
/// must be the heaviest. A read gives the heaviest first; a write takes any order.
struct SoftPaint {
    std::array<MaterialId, 3> materials = {};  ///< All different, and none where the weight is 0.
    std::array<std::uint8_t, 3> weights = {};  ///< Of each of those.

    friend bool operator==(const SoftPaint&, const SoftPaint&) = default;
};

/// The voxels of a box, for WorldQueries::read_voxels and World::write_voxels.
struct VoxelData {
    VoxelRange range = {};  ///< Change `first` to write them somewhere else.
    /// Metres from each voxel's centre to the surface, negative in rock. They are stored in steps
    /// of 1/64 of a voxel, and stop growing at two voxels. Infinity may be written.
    std::vector<float> distances;
    /// Ids in the volume's palette. Air has none, and a write ignores what is given for it.
    std::vector<MaterialId> materials;
    /// Empty if no voxel has any. A write ignores what is given for air.
    std::vector<SoftPaint> paint;

    friend bool operator==(const VoxelData&, const VoxelData&) = default;
};

}  // namespace karst
