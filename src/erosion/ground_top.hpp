#pragma once

#include <cstdint>

#include "erosion/height_field.hpp"
#include "field/chunk.hpp"
#include "field/palette.hpp"

namespace karst::detail {

/// Where a column's voxels are in some arrays, from the lowest up.
struct VoxelColumn {
    std::size_t first = 0;
    std::ptrdiff_t stride = 0;
    int count = 0;
    float bottom = 0;  ///< The height of the first one's centre.

    std::size_t index(int n) const { return first + static_cast<std::size_t>(n * stride); }
    float height(int n) const { return bottom + static_cast<float>(n); }
    /// The first voxel at or above a height, or `count`.
    int from(float height) const {
        return static_cast<int>(
            std::clamp(std::ceil(height - bottom), 0.0F, static_cast<float>(count)));
    }
};

/// The height of the highest rock: no_height if there is none, and far_height if that is the last
/// voxel.
float top_of(const VoxelColumn& column, const Steps* distance);

/// A column's surface at one time.
struct ColumnSurface {
    float height = 0;
    float rise = 1;     ///< The part of its normal that lies along the column.
    float covered = 0;  ///< No voxel up to this height touches the air.
};

/// What an erosion does to one column.
struct ColumnChange {
    ColumnSurface before, after;
    /// 0 to 1: how much of the column's own detail gives way to a plain slope. At 0 it stays.
    float share = 0;
    float kept = 0;                   ///< Voxels under this height stay.
    std::uint8_t top = 0, under = 0;  ///< The materials of its surface and of its soil.

    /// The heights between which voxels may change.
    float lowest() const;
    float highest() const;
};

/// The top of some ground while it is eroded, with what must be kept beneath it. Set the field's
/// heights, then `add_reach`, `look_under` each column, `add_limits`, and erode the field.
class GroundTop {
public:
    /// A tilt is how much a column's voxels are higher in the world than the last column's.
    GroundTop(int width, int depth, std::array<float, 2> tilt);

    void allocate();
    /// Frees its arrays.
    void release();
    const SharedHeights& field() const { return field_; }
    /// What to add to the heights of a column's voxels.
    float tilt_at(int x, int z) const {
        return tilt_[0] * static_cast<float>(x) + tilt_[1] * static_cast<float>(z);
    }

    /// Works out how deep to look, for an erosion that slumps to `slope` and then cuts `depth`.
    void add_reach(Stages& stages, float slope, float depth);
    float reach(std::size_t i) const { return columns_[i].kept; }
    /// Finds the materials, hard rock, bedrock and caves of a column, down to its reach.
    void look_under(std::size_t i, const VoxelColumn& column, const Steps* distance,
                    const std::uint8_t* material, const Palette& palette);
    /// The column stays as it is, and the erosion fades toward it.
    void pin(std::size_t i) { columns_[i].may_sink = columns_[i].may_rise = 0; }
    /// Sets the field's floors and ceilings, so that caves keep their roofs and their mouths. No
    /// column rises above `ceiling`, not counting its tilt.
    void add_limits(Stages& stages, float ceiling);

    /// Of a column that has ground.
    ColumnChange change_at(std::size_t i) const;

private:
    struct Column {
        float kept = 0;            ///< As in ColumnChange.
        float cave = -far_height;  ///< The height of the highest air under its rock.
        float may_sink = far_height, may_rise = far_height;
        std::uint8_t top = 0, under = 0;
    };

    void keep_caves_beside(std::size_t i);
    ColumnSurface surface_at(const std::vector<float>& heights, std::size_t i) const;

    SharedHeights field_;
    std::array<float, 2> tilt_;
    std::vector<float> before_;
    std::vector<Column> columns_;
};

}  // namespace karst::detail
