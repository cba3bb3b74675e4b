#pragma once

#include <karst/ground.hpp>

#include "field/base.hpp"
#include "field/palette.hpp"
#include "ground/level_scale.hpp"

namespace karst::detail {

/// The ground so many metres above each voxel of the box.
void sample_above(const Base& ground, const LevelScale& gauge, const VoxelBox& box, double metres,
                  Grid& out);

/// Ore wherever a noise is above the level that leaves its share.
class Ore {
public:
    Ore(const Vein& vein, const Palette& palette);

    /// Whether it is large enough for voxels of this size.
    bool shows_at(const LevelScale& gauge) const { return gauge.voxel_size <= size_; }
    /// `out` has the ground's voxels. Bedrock stays as it is.
    void add(const Base& ground, const LevelScale& gauge, const GridView& out) const;

private:
    std::uint8_t material_;
    std::uint64_t seed_;
    double size_, min_depth_;
    float threshold_;
    std::array<bool, Palette::max_materials + 1> gives_way_{};
};

}  // namespace karst::detail
