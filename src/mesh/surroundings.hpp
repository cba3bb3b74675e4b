#pragma once

#include "mesh/trim.hpp"

namespace karst::detail {

/// The voxels of a piece that has other volumes near it, while one thread meshes it.
class Surroundings final : public LevelSource {
public:
    /// Both must outlast it.
    Surroundings(const NearbyVolumes& volumes, const PieceShape& shape, const LevelSource& own);

    // With its flanges.
    Side side(int level, const VoxelBox& box) const override;
    void read(int level, Grid& grid) const override;

    void trim(float voxel_size, bool for_collision, Geometry& geometry,
              std::span<std::uint8_t> materials) const {
        detail::trim(levels_, shape_, voxel_size, for_collision, geometry, materials);
    }

private:
    std::vector<NearbyVoxels>& at(int level) const { return levels_[level - shape_.level + 1]; }

    PieceShape shape_;
    const LevelSource& own_;
    mutable NearbyLevels levels_;
};

}  // namespace karst::detail
