#include "ground/density_rows.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ground/density_rows.cpp"
#include <hwy/foreach_target.h>

#include "core/simd_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace karst::detail::HWY_NAMESPACE {

namespace {

/// The density over its gradient. Across a thin sheet the gradient is too small, so it is taken to
/// be at least the step to any neighbour of the other sign.
HWY_INLINE Ints steps_at(const float* at, std::ptrdiff_t stride_y, std::ptrdiff_t stride_z) {
    const FloatTag tag;
    const Floats own = hn::LoadU(tag, at);
    Floats squares = floats(0);
    Floats lowest = own;
    Floats highest = own;
    for (const std::ptrdiff_t stride : {std::ptrdiff_t{1}, stride_y, stride_z}) {
        const Floats before = hn::LoadU(tag, at - stride);
        const Floats after = hn::LoadU(tag, at + stride);
        squares = squares + (after - before) * (after - before);
        lowest = hn::Min(lowest, hn::Min(before, after));
        highest = hn::Max(highest, hn::Max(before, after));
    }
    const auto is_rock = own < floats(0);
    const Floats step =
        hn::IfThenElse(is_rock, hn::IfThenElseZero(highest >= floats(0), highest - own),
                       hn::IfThenElseZero(lowest < floats(0), own - lowest));
    const Floats slope = hn::Max(hn::Max(hn::Sqrt(squares) * floats(0.5F), step), floats(1e-18F));
    const Floats size = hn::Max(hn::Abs(own) / slope, floats(1e-6F));
    return to_steps(hn::IfThenElse(is_rock, hn::Neg(size), size));
}

}  // namespace

Interval find_range(std::span<const float> values) {
    const FloatTag tag;
    Floats least = hn::LoadU(tag, values.last(float_lanes).data());
    Floats most = least;
    for (std::size_t i = 0; i + float_lanes <= values.size(); i += float_lanes) {
        least = hn::Min(least, hn::LoadU(tag, &values[i]));
        most = hn::Max(most, hn::LoadU(tag, &values[i]));
    }
    return {hn::GetLane(hn::MinOfLanes(tag, least)), hn::GetLane(hn::MaxOfLanes(tag, most))};
}

void find_rock(const float* values, std::size_t width, std::span<std::uint64_t> rows) {
    const FloatTag tag;
    for (std::uint64_t& row : rows) {
        row = 0;
        for (std::size_t x = 0; x < width; x += float_lanes)
            row |= bits_of(tag, hn::LoadU(tag, values + x) < floats(0)) << x;
        values += width;
    }
}

// A row's last vector spills into the next row, which is written after it.
void measure_rows(std::span<const DensityRow> rows, std::size_t width, std::ptrdiff_t stride_y,
                  std::ptrdiff_t stride_z, Steps* distance) {
    const hn::Rebind<Steps, FloatTag> narrow;
    std::array<std::int32_t, float_lanes> powers{};
    for (std::size_t i = 0; i < powers.size(); ++i) powers[i] = 1 << i;
    const Ints lanes = hn::LoadU(IntTag{}, powers.data());
    constexpr std::uint64_t all_lanes = (1U << float_lanes) - 1;
    for (const DensityRow& row : rows) {
        if (row.values == nullptr)
            std::memset(distance, row.rock != 0 ? deep_rock : deep_air, width);
        for (std::size_t x = 0; row.values != nullptr && x < width; x += float_lanes) {
            const auto near = static_cast<std::int32_t>(row.near >> x & all_lanes);
            const auto rock = static_cast<std::int32_t>(row.rock >> x & all_lanes);
            Ints steps =
                hn::IfThenElse(hn::TestBit(ints(rock), lanes), ints(deep_rock), ints(deep_air));
            if (near != 0) {
                steps = hn::IfThenElse(hn::TestBit(ints(near), lanes),
                                       steps_at(row.values + x, stride_y, stride_z), steps);
            }
            hn::StoreU(hn::DemoteTo(narrow, steps), narrow, distance + x);
        }
        distance += width;
    }
}

}  // namespace karst::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace karst::detail {

HWY_EXPORT(find_range);
HWY_EXPORT(find_rock);
HWY_EXPORT(measure_rows);

Interval find_range(std::span<const float> values) {
    return HWY_DYNAMIC_DISPATCH(find_range)(values);
}

void find_rock(const float* values, std::size_t width, std::span<std::uint64_t> rows) {
    HWY_DYNAMIC_DISPATCH(find_rock)(values, width, rows);
}

void measure_rows(std::span<const DensityRow> rows, std::size_t width, std::ptrdiff_t stride_y,
                  std::ptrdiff_t stride_z, Steps* distance) {
    HWY_DYNAMIC_DISPATCH(measure_rows)(rows, width, stride_y, stride_z, distance);
}

}  // namespace karst::detail
#endif
