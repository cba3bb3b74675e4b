// Highway compiles this once for each target, so its guard toggles in place of `#pragma once`.
#if defined(KARST_MESH_BATCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KARST_MESH_BATCH_INL
#undef KARST_MESH_BATCH_INL
#else
#define KARST_MESH_BATCH_INL
#endif

#include "mesh/cells_inl.hpp"

// The mean of the crossings and the normal in each of a batch of cells. Each step is a loop of its
// own, in the narrowest type that holds its numbers, and hands its columns to the next in the
// cache.
HWY_BEFORE_NAMESPACE();
namespace karst::detail::HWY_NAMESPACE {

inline constexpr std::size_t batch_size = 128;

/// A value for each cell of a batch. Bits 0, 1 and 2 of a corner's index are X, Y and Z.
template <class T>
using Column = std::array<T, batch_size>;

/// As in KernelScratch::rows, from the batch's first cell to the end of its last vector.
using CellRows = std::array<const std::uint16_t*, 4>;

struct alignas(64) CellBatch {
    /// In half steps, so that each is odd.
    std::array<Column<std::int16_t>, 8> corners;
    std::array<Column<std::int16_t>, 3> gradient;
    std::array<Column<float>, 3> place;  ///< From 0 to 1 in the cell.
    CellRows rows;
    std::size_t count;

    HWY_INLINE std::array<Shorts, 8> corners_at(std::size_t i) const {
        std::array<Shorts, 8> at;
        for (int corner = 0; corner < 8; ++corner) at[corner] = load_shorts(&corners[corner][i]);
        return at;
    }
};

template <class Columns>
HWY_INLINE Triple triple_at(const Columns& columns, std::size_t i) {
    return {load_floats(&columns[0][i]), load_floats(&columns[1][i]), load_floats(&columns[2][i])};
}

/// The first corner of one of the four edges along an axis. Bit 0 of `edge` is the next axis, and
/// bit 1 the last.
constexpr int start_of_edge(int axis, int edge) {
    return (edge & 1) << (axis + 1) % 3 | edge >> 1 << (axis + 2) % 3;
}

/// Fills `corners` and `gradient`.
inline void read_corners(CellBatch& batch) {
    const std::size_t count = batch.count;
    const CellRows rows = batch.rows;
    for (std::size_t i = 0; i < count; i += short_lanes) {
        std::array<Shorts, 8> at;
        for (int row = 0; row < 4; ++row) {
            const Shorts ends = load_shorts(rows[row] + i);
            at[2 * row] = hn::ShiftRight<7>(hn::ShiftLeft<8>(ends)) | shorts(1);
            at[2 * row + 1] = hn::ShiftRight<7>(ends) | shorts(1);
        }
        for (int corner = 0; corner < 8; ++corner) store(at[corner], &batch.corners[corner][i]);
        // Each diagonal of the cell runs with or against each axis.
        const std::array<Shorts, 4> rise = {at[7] - at[0], at[3] - at[4], at[5] - at[2],
                                            at[1] - at[6]};
        const Shorts x = (rise[0] + rise[1]) + (rise[2] + rise[3]);
        const Shorts y = (rise[0] + rise[1]) - (rise[2] + rise[3]);
        const Shorts z = (rise[0] - rise[1]) + (rise[2] - rise[3]);
        store(x, &batch.gradient[0][i]);
        // Straight up where there is no gradient.
        store(y - hn::VecFromMask(ShortTag{}, (x | y | z) == shorts(0)), &batch.gradient[1][i]);
        store(z, &batch.gradient[2][i]);
    }
}

HWY_INLINE Triple normal_at(const CellBatch& batch, std::size_t i) {
    const auto [x, y, z] = triple_at(batch.gradient, i);
    // The sum is whole and below 2^24, so it is exact.
    const Floats scale = floats(1) / hn::Sqrt(hn::MulAdd(x, x, hn::MulAdd(y, y, z * z)));
    return {x * scale, y * scale, z * scale};
}

/// The places of the crossings along one axis, as fractions over a common denominator for each two
/// edges, because one division costs as much as twenty multiplications. An edge that is not crossed
/// has 0 / 1. Numerators and counts are doubled, so that all is whole and fits 16 bits.
struct Crossings {
    std::array<Column<std::uint16_t>, 4> over;
    std::array<Column<std::uint16_t>, 2> under;
    Column<std::int16_t> on_far_side;  ///< Of the other edges, those at 1 along this axis.
};

HWY_INLINE void find_crossings(const std::array<Shorts, 8>& corners, std::size_t i,
                               std::array<Crossings, 3>& crossings, Column<std::int16_t>& counts) {
    const hn::RebindToUnsigned<ShortTag> tag;
    Shorts all = shorts(0);
    std::array<Shorts, 3> far{all, all, all};
    HWY_UNROLL(3)
    for (int axis = 0; axis < 3; ++axis) {
        std::array<Shorts, 4> crossed;  // −1 or 0.
        for (int pair = 0; pair < 2; ++pair) {
            std::array<hn::Vec<decltype(tag)>, 2> over;
            std::array<hn::Vec<decltype(tag)>, 2> under;
            for (int n = 0; n < 2; ++n) {
                const Shorts from = corners[start_of_edge(axis, 2 * pair + n)];
                const Shorts to = corners[start_of_edge(axis, 2 * pair + n) + (1 << axis)];
                crossed[2 * pair + n] = hn::BroadcastSignBit(from ^ to);
                const auto mask = hn::BitCast(tag, crossed[2 * pair + n]);
                const auto near = hn::BitCast(tag, hn::Abs(from));
                over[n] = near & mask;
                under[n] = hn::Max(hn::AverageRound(near, hn::BitCast(tag, hn::Abs(to))) & mask,
                                   hn::Set(tag, 1));
            }
            hn::StoreU(over[0] * under[1], tag, &crossings[axis].over[2 * pair][i]);
            hn::StoreU(over[1] * under[0], tag, &crossings[axis].over[2 * pair + 1][i]);
            hn::StoreU(under[0] * under[1], tag, &crossings[axis].under[pair][i]);
        }
        all = all + (crossed[0] + crossed[1]) + (crossed[2] + crossed[3]);
        far[(axis + 1) % 3] = far[(axis + 1) % 3] + (crossed[1] + crossed[3]);
        far[(axis + 2) % 3] = far[(axis + 2) % 3] + (crossed[2] + crossed[3]);
    }
    store(hn::Max(all * shorts(-2), shorts(1)), &counts[i]);
    for (int axis = 0; axis < 3; ++axis)
        store(far[axis] * shorts(-2), &crossings[axis].on_far_side[i]);
}

inline void place_at_means(CellBatch& batch) {
    const std::size_t count = batch.count;
    alignas(64) std::array<Crossings, 3> crossings;
    alignas(64) Column<std::int16_t> counts;
    for (std::size_t i = 0; i < count; i += short_lanes)
        find_crossings(batch.corners_at(i), i, crossings, counts);
    for (std::size_t i = 0; i < count; i += float_lanes) {
        const Floats all = load_floats(&counts[i]);
        for (int axis = 0; axis < 3; ++axis) {
            const auto& [over, under, on_far_side] = crossings[axis];
            const Floats low = load_floats(&under[0][i]);
            const Floats high = load_floats(&under[1][i]);
            const Floats sum = to_floats(load_ints(&over[0][i]) + load_ints(&over[1][i])) * high +
                               to_floats(load_ints(&over[2][i]) + load_ints(&over[3][i])) * low;
            const Floats common = low * high;
            store((sum + load_floats(&on_far_side[i]) * common) / (common * all),
                  &batch.place[axis][i]);
        }
    }
}

}  // namespace karst::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
