#include "ground/terrain_base.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ground/fill_columns.cpp"
#include <hwy/foreach_target.h>

#include "core/simd_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace karst::detail::HWY_NAMESPACE {

namespace {

using StepsTag = hn::CappedTag<Steps, chunk_side>;
using IdsTag = hn::Rebind<std::uint8_t, StepsTag>;
using NarrowTag = hn::Rebind<Steps, FloatTag>;

constexpr std::size_t strip_width = hn::MaxLanes(StepsTag{});

/// Some rows of as many columns as a vector has bytes, or fewer. Rows are counted in bytes.
struct Strip {
    static constexpr int max_rows = 127;

    const float *heights, *factors;
    std::size_t columns;
    std::int32_t first_row, rows;
    std::size_t stride;

    /// The first of its rows that is at or above each level.
    HWY_INLINE Ints row_from(Floats level) const {
        const Floats row = hn::Ceil(level - floats(0.5F)) - to_floats(ints(first_row));
        return hn::ConvertTo(IntTag{}, between(row, floats(0), to_floats(ints(rows))));
    }
    /// The rows below the first are all deep rock, and those from the second on all deep air.
    HWY_INLINE std::pair<std::int32_t, std::int32_t> rows_in_band() const {
        const FloatTag tag;
        Floats lowest = floats(heights[0]);
        Floats highest = lowest;
        for (std::size_t x = 0; x < columns; x += float_lanes) {
            const auto used = hn::FirstN(tag, columns - x);
            const Floats height =
                hn::IfThenElse(used, hn::LoadU(tag, heights + x), floats(heights[0]));
            const Floats reach =
                floats(band) / hn::IfThenElse(used, hn::LoadU(tag, factors + x), floats(1));
            lowest = hn::Min(lowest, height - reach);
            highest = hn::Max(highest, height + reach);
        }
        return {hn::GetLane(row_from(hn::MinOfLanes(tag, lowest))),
                hn::GetLane(row_from(hn::MaxOfLanes(tag, highest)))};
    }
};

/// Gives the first row that is all deep air.
HWY_INLINE std::int32_t fill_distances(const Strip& strip, Steps* distance) {
    const StepsTag tag;
    const auto [low, high] = strip.rows_in_band();
    std::int32_t row = 0;
    for (; row < low; ++row, distance += strip.stride)
        hn::StoreU(hn::Set(tag, deep_rock), tag, distance);
    for (; row < high; ++row, distance += strip.stride) {
        const Floats level = to_floats(ints(strip.first_row + row)) + floats(0.5F);
        for (std::size_t x = 0; x < strip.columns; x += float_lanes) {
            const Floats above = level - hn::LoadU(FloatTag{}, strip.heights + x);
            const Ints steps = to_steps(above * hn::LoadU(FloatTag{}, strip.factors + x));
            hn::StoreU(hn::DemoteTo(NarrowTag{}, steps), NarrowTag{}, distance + x);
        }
    }
    for (; row < strip.rows; ++row, distance += strip.stride)
        hn::StoreU(hn::Set(tag, deep_air), tag, distance);
    return high;
}

HWY_INLINE void fill_strip(const Strip& strip, const Strata& strata, Steps* distance,
                           std::uint8_t* material) {
    const StepsTag tag;
    const IdsTag ids_tag;
    const std::size_t layers = strata.layers.size();
    std::array<std::array<Steps, strip_width>, Strata::max_layers> undersides;
    std::array<hn::Vec<IdsTag>, Strata::max_layers> ids_of;
    for (std::size_t i = 0; i < layers; ++i) {
        undersides[i] = {};
        for (std::size_t x = 0; x < strip.columns; x += float_lanes) {
            const Floats level =
                hn::LoadU(FloatTag{}, strip.heights + x) - floats(strata.layers[i].depth);
            hn::StoreU(hn::DemoteTo(NarrowTag{}, strip.row_from(level)), NarrowTag{},
                       &undersides[i][x]);
        }
        ids_of[i] = hn::Set(ids_tag, strata.layers[i].material);
    }
    const std::int32_t air = fill_distances(strip, distance);
    const auto fill = hn::Set(ids_tag, strata.fill);
    auto level = hn::Zero(tag);
    std::int32_t row = 0;
    for (; row < air; ++row, distance += strip.stride, material += strip.stride) {
        auto ids = fill;
        for (std::size_t i = layers; i-- > 0;) {
            const auto is_below = level < hn::LoadU(tag, undersides[i].data());
            ids = hn::IfThenElse(hn::RebindMask(ids_tag, is_below), ids, ids_of[i]);
        }
        const auto rock = hn::RebindMask(ids_tag, hn::LoadU(tag, distance) < hn::Zero(tag));
        hn::StoreU(hn::IfThenElseZero(rock, ids), ids_tag, material);
        level = level + hn::Set(tag, 1);
    }
    for (; row < strip.rows; ++row, material += strip.stride)
        hn::StoreU(hn::Zero(ids_tag), ids_tag, material);
}

/// The levels below and above which all columns are deep rock of the fill, and deep air.
std::pair<float, float> mixed_levels(const float* heights, const float* factors,
                                     std::size_t columns, const Strata& strata) {
    const FloatTag tag;
    const Floats layered = floats(strata.layers.empty() ? 0 : strata.layers.back().depth);
    Floats lowest = floats(heights[0]);
    Floats highest = lowest;
    for (std::size_t i = 0; i < columns; i += float_lanes) {
        const auto used = hn::FirstN(tag, columns - i);
        const Floats height = hn::IfThenElse(used, hn::LoadU(tag, heights + i), floats(heights[0]));
        const Floats reach =
            floats(band) / hn::IfThenElse(used, hn::LoadU(tag, factors + i), floats(1));
        lowest = hn::Min(lowest, height - hn::Max(reach, layered));
        highest = hn::Max(highest, height + reach);
    }
    return {hn::GetLane(hn::MinOfLanes(tag, lowest)), hn::GetLane(hn::MaxOfLanes(tag, highest))};
}

/// Whether a row is as the one before it.
bool repeats(const float* row, std::size_t width) {
    int differing = 0;
    for (const float* before = row - width; width > 0; --width)
        differing |= *row++ != *before++ ? 1 : 0;
    return differing == 0;
}

}  // namespace

void measure_columns(const HeightGrid& grid, float* heights, float* factors) {
    const FloatTag tag;
    const std::size_t stride = grid.width + 2;
    const Floats scale = floats(grid.voxels_per_metre);
    for (std::size_t z = 0; z < grid.depth; ++z, heights += grid.width, factors += grid.width) {
        for (std::size_t x = 0; x < grid.width; x += float_lanes) {
            const float* const at = grid.metres + (z + 1) * stride + x + 1;
            const Floats slope_x =
                (hn::LoadU(tag, at + 1) - hn::LoadU(tag, at - 1)) * scale * floats(0.5F);
            const Floats slope_z =
                (hn::LoadU(tag, at + stride) - hn::LoadU(tag, at - stride)) * scale * floats(0.5F);
            hn::StoreU(hn::LoadU(tag, at) * scale + floats(grid.zero_level), tag, heights + x);
            hn::StoreU(floats(1) / hn::Sqrt(floats(1) + slope_x * slope_x + slope_z * slope_z), tag,
                       factors + x);
        }
    }
}

// A row's last vector spills into the next row, so rows are written from their end to their start.
void fill_columns(const float* heights, const float* factors, const Strata& strata,
                  const GridView& out) {
    const VoxelBox box = out.box;
    const std::size_t width = box.size().x;
    const auto [lowest, highest] = mixed_levels(heights, factors, width * box.size().z, strata);
    if (box.max.y <= floor_to_grid(lowest)) return out.fill(deep_rock, strata.fill);
    if (box.min.y > floor_to_grid(highest)) return out.fill(deep_air, 0);
    const std::size_t slice = width * box.size().y;
    for (std::int32_t z = box.min.z; z < box.max.z; ++z, heights += width, factors += width) {
        // On level ground a slice is like the one before.
        if (z > box.min.z && repeats(heights, width) && repeats(factors, width)) {
            const std::size_t first = box.index({box.min.x, box.min.y, z});
            std::memcpy(out.distance + first, out.distance + first - slice, slice);
            std::memcpy(out.material + first, out.material + first - slice, slice);
            continue;
        }
        for (std::int32_t y = box.min.y; y < box.max.y; y += Strip::max_rows) {
            const std::int32_t rows = std::min(Strip::max_rows, box.max.y - y);
            for (std::size_t n = (width + strip_width - 1) / strip_width; n-- > 0;) {
                const std::size_t x = n * strip_width;
                const std::size_t first = box.index({box.min.x, y, z}) + x;
                fill_strip(
                    {heights + x, factors + x, std::min(strip_width, width - x), y, rows, width},
                    strata, out.distance + first, out.material + first);
            }
        }
    }
}

}  // namespace karst::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace karst::detail {

HWY_EXPORT(measure_columns);
HWY_EXPORT(fill_columns);

void measure_columns(const HeightGrid& grid, float* heights, float* factors) {
    HWY_DYNAMIC_DISPATCH(measure_columns)(grid, heights, factors);
}

void fill_columns(const float* heights, const float* factors, const Strata& strata,
                  const GridView& out) {
    HWY_DYNAMIC_DISPATCH(fill_columns)(heights, factors, strata, out);
}

}  // namespace karst::detail
#endif
