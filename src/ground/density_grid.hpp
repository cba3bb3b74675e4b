#pragma once

#include <vector>

#include "core/buffer.hpp"
#include "field/base.hpp"
#include "formula/bounds.hpp"
#include "ground/level_scale.hpp"

namespace karst::detail {

/// The points from the first voxel's centre to the last one's.
inline formula::Region region_of(const LevelScale& gauge, const VoxelBox& box) {
    return {gauge.metres_at(box.min), gauge.metres_at(box.max - 1)};
}

/// What the bounds of a density say about a box.
Side side_by_bounds(const formula::Program& density, const LevelScale& gauge, const VoxelBox& box);

/// A formula's density in and around a box. It is worked out only at the heights where bounds leave
/// room for a surface nearby; of the rest it has the sign. A row along X is a word of bits.
class DensityGrid {
public:
    /// Of the box, along each axis.
    static constexpr int max_width = 64 - 2 * band;

    /// It reaches `band` voxels past the box, and `headroom` over it, which is no less.
    DensityGrid(const formula::Program& density, const LevelScale& gauge, const VoxelBox& box,
                int headroom);

    /// A voxel is deep unless one of the other sign lies within `band` of it along each axis. So
    /// the sign alone, which bounds can give, tells that a box is deep.
    void write_distances(Steps* distance);

    /// Within the box, once the distances are written.
    bool has_rock() const { return has_rock_; }

    // In these, bit 0 is the box's first voxel.
    std::uint64_t rock(std::int32_t y, std::int32_t z) const {
        return rock_[row_at(y, z)] >> band & inside_;
    }
    /// Within the box, once the distances are written: those that may not be deep.
    std::uint64_t near(std::int32_t y, std::int32_t z) const { return near_[row_at(y, z)]; }

    // These take a voxel that is near, or right under air.
    /// The Y of the surface's normal.
    float rise_at(VoxelPos voxel) const;
    /// From the centre of a voxel of rock up to the surface, which lies under the next centre.
    float way_up(VoxelPos voxel) const;

private:
    std::size_t row_at(std::int32_t y, std::int32_t z) const {
        return static_cast<std::size_t>(z - wide_.min.z) * height_ + (y - wide_.min.y);
    }
    const float* values_at(VoxelPos voxel) const {
        return values_ + (voxel.z - wide_.min.z) * slice_ +
               places_[voxel.y - wide_.min.y] * width_ + (voxel.x - wide_.min.x);
    }
    void work_out(const formula::SplitProgram& density, const LevelScale& gauge);
    /// Of the heights from `from` up to `to`.
    void find_sides(const formula::Program& density, const LevelScale& gauge,
                    std::span<const Interval> columns, std::int32_t from, std::int32_t to);
    /// Gives them their places.
    std::vector<double> choose_heights(const LevelScale& gauge);
    void find_near();

    VoxelBox box_, wide_;
    std::ptrdiff_t width_, height_, slice_ = 0;
    std::uint64_t inside_;
    std::vector<Side> sides_;             ///< Of each height.
    std::vector<std::ptrdiff_t> places_;  ///< Of each height among those worked out, or -1.
    Buffer<float> memory_;
    float* values_ = nullptr;
    std::vector<std::uint64_t> rock_, near_;
    bool has_rock_ = false;
};

}  // namespace karst::detail
