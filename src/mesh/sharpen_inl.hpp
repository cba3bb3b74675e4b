// Highway compiles this once for each target, so its guard toggles in place of `#pragma once`.
#if defined(KARST_MESH_SHARPEN_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KARST_MESH_SHARPEN_INL
#undef KARST_MESH_SHARPEN_INL
#else
#define KARST_MESH_SHARPEN_INL
#endif

#include "mesh/planes_inl.hpp"

// Finds edges and corners from a cell's own eight distances, so that pieces need no wider overlap.
HWY_BEFORE_NAMESPACE();
namespace karst::detail::HWY_NAMESPACE {

/// Moves `place` to the corner, edge or face of a box along the grid's axes, in the cells whose
/// corners outside it have exactly that box's distances. Planes cannot find such a corner when it
/// lies near a cell's side. `sign` is 1 for a box of rock and −1 for one of air.
inline void meet_box(const CreasedCells& cells, std::size_t i, float sign, const Triple& mean,
                     Triple& place) {
    std::array<Floats, 8> outside;
    for (int corner = 0; corner < 8; ++corner)
        outside[corner] = hn::Max(
            (load_floats(&cells.corners[corner][i]) + floats(0.5F)) * floats(sign), floats(0));
    std::array<std::array<Floats, 2>, 3> clear;
    for (int axis = 0; axis < 3; ++axis) {
        const int next = 1 << (axis + 1) % 3;
        const int last = 1 << (axis + 2) % 3;
        for (int side = 0; side < 2; ++side) {
            const int first = side << axis;
            clear[axis][side] =
                hn::Min(hn::Min(outside[first], outside[first + next]),
                        hn::Min(outside[first + last], outside[first + next + last]));
        }
    }
    Floats miss = floats(0);
    for (int corner = 0; corner < 8; ++corner) {
        const Floats expected = hn::Max(hn::Max(clear[0][corner & 1], clear[1][corner >> 1 & 1]),
                                        clear[2][corner >> 2]);
        miss = hn::Max(miss, outside[corner] - expected);
    }
    const auto is_box =
        hn::And(miss == floats(0), load_floats(&cells.creases[i]) >= floats(CreasedCells::boxed));
    const Floats per_step = floats(1.0F / steps_per_voxel);
    for (int axis = 0; axis < 3; ++axis) {
        const auto [low, high] = clear[axis];
        const Floats face =
            hn::IfThenElse(high > floats(0), floats(1) - high * per_step,
                           hn::IfThenElse(low > floats(0), low * per_step, mean[axis]));
        place[axis] = hn::IfThenElse(is_box, face, place[axis]);
    }
}

/// A cell is bent if its distances twist by much. It is boxed if they twist by as much as they fall
/// along a crossed edge, as at any edge of a box, and a side is level, as a box's outermost one is.
HWY_INLINE Shorts find_creases(const std::array<Shorts, 8>& corners) {
    const auto fall = [&](int axis, int edge) HWY_ATTR {
        const int from = start_of_edge(axis, edge);
        return corners[from] - corners[from + (1 << axis)];
    };
    Shorts twist = shorts(0);
    auto is_level = hn::FirstN(ShortTag{}, 0);
    for (int axis = 0; axis < 3; ++axis) {
        for (int side = 0; side < 2; ++side) {
            const Shorts near = fall(axis, 2 * side);
            const Shorts own = hn::Abs(near - fall(axis, 2 * side + 1));
            twist = hn::Max(twist, own);
            is_level = hn::Or(is_level, (own | near | fall((axis + 1) % 3, side)) == shorts(0));
        }
    }
    const Shorts much = shorts(steps_per_voxel / 4);
    const Shorts bent = hn::IfThenZeroElse(twist < much, shorts(CreasedCells::bent));
    if (hn::AllFalse(ShortTag{}, hn::And(is_level, twist > shorts(0)))) return bent;
    Shorts least = much;
    for (int axis = 0; axis < 3; ++axis) {
        for (int edge = 0; edge < 4; ++edge) {
            const int from = start_of_edge(axis, edge);
            least = hn::IfThenElse((corners[from] ^ corners[from + (1 << axis)]) < shorts(0),
                                   hn::Min(least, hn::Abs(fall(axis, edge))), least);
        }
    }
    return bent |
           hn::IfThenElseZero(hn::AndNot(twist < least, is_level), shorts(CreasedCells::boxed));
}

/// Of eight entries of two bytes, these pick the first or the second of each whose bit is set.
constexpr std::array<Eight, 256> table_of_halves(int second) {
    std::array<Eight, 256> table{};
    for (std::size_t i = 0; i < 8 * table.size(); ++i) {
        table[i / 8][i % 8 / 2] |=
            static_cast<std::uint16_t>((2 * places_of_bits[i / 8][i % 8] + second) << i % 2 * 8);
    }
    return table;
}

alignas(16) constexpr std::array halves_at_bits = {table_of_halves(0), table_of_halves(1)};

/// Floats are packed and unpacked by the tables for a byte of bits.
using PackTag = hn::CappedTag<float, 8>;
inline constexpr std::size_t pack_lanes = hn::MaxLanes(PackTag{});
using BatchBits = std::array<std::uint64_t, batch_size / 64>;

HWY_INLINE unsigned bits_from(const BatchBits& bits, std::size_t i) {
    return bytes_of(bits)[i / 8] >> i % 8 & ((1U << pack_lanes) - 1);
}
HWY_INLINE hn::Vec<PackTag> load_in_order(const float* from, const Eight& order) {
    const auto lanes = hn::PromoteTo(hn::RebindToSigned<PackTag>{},
                                     hn::LoadU(hn::Rebind<std::uint16_t, PackTag>{}, order.data()));
#if HWY_TARGET == HWY_WASM
    // As in shuffle_bytes. Lane n is the bytes from 4 n on.
    const auto bytes = lanes * ints(0x04040404) + ints(0x03020100);
    return hn::Vec<PackTag>{wasm_i8x16_swizzle(wasm_v128_load(from), bytes.raw)};
#else
    return hn::TableLookupLanes(hn::LoadU(PackTag{}, from), hn::IndicesFromVec(PackTag{}, lanes));
#endif
}

/// Few cells have a crease, but most vectors of cells have one, so it pays to pack them together.
inline void pack(const CellBatch& batch, const Column<std::int16_t>& creases,
                 const BatchBits& is_creased, CreasedCells& cells) {
    const std::size_t count = batch.count;
    const CellRows rows = batch.rows;
    std::size_t packed = 0;
    for (std::size_t i = 0; i < count; i += 8) {
        const unsigned byte = bytes_of(is_creased)[i / 8];
        const std::array orders = {halves_at_bits[0][byte], halves_at_bits[1][byte]};
        for (int row = 0; row < 4; ++row) {
            Eight ends;
            std::memcpy(&ends, rows[row] + i, sizeof(ends));
            for (int x = 0; x < 2; ++x)
                shuffle_bytes(&ends, orders[x], &cells.corners[2 * row + x][packed]);
        }
        shuffle_bytes(&creases[i], orders[0], &cells.creases[packed]);
        packed += static_cast<std::size_t>(std::popcount(byte));
    }
    for (std::size_t i = 0, next = 0; i < count; i += pack_lanes) {
        const unsigned bits = bits_from(is_creased, i);
        const Eight order = places_of_bits[bits];
        for (int axis = 0; axis < 3; ++axis)
            store(load_in_order(&batch.place[axis][i], order), &cells.place[axis][next]);
        next += static_cast<std::size_t>(std::popcount(bits));
    }
    cells.count = packed;
    // A cell with no crease fills the last vectors.
    for (auto& corner : cells.corners) store(hn::Zero(DistanceTag{}), &corner[packed]);
    for (auto& along : cells.place) store(floats(0), &along[packed]);
    store(hn::Zero(DistanceTag{}), &cells.creases[packed]);
}

/// Puts the places back.
inline void unpack(const CreasedCells& cells, const BatchBits& is_creased, CellBatch& batch) {
    const PackTag tag;
    const hn::RebindToSigned<PackTag> whole;
    const auto lane_bits = hn::Set(whole, 1) << hn::Iota(whole, 0);
    const std::size_t count = batch.count;
    for (std::size_t i = 0, packed = 0; i < count; i += pack_lanes) {
        const unsigned bits = bits_from(is_creased, i);
        const auto moves =
            hn::RebindMask(tag, hn::TestBit(hn::Set(whole, static_cast<int>(bits)), lane_bits));
        const Eight order = ranks_of_bits[bits];
        for (int axis = 0; axis < 3; ++axis) {
            float* const place = &batch.place[axis][i];
            store(hn::IfThenElse(moves, load_in_order(&cells.place[axis][packed], order),
                                 hn::LoadU(tag, place)),
                  place);
        }
        packed += static_cast<std::size_t>(std::popcount(bits));
    }
}

inline void move_to_creases(CreasedCells& cells, float sharpness) {
    PlaneLists lists;
    list_planes(cells, lists);
    const std::size_t count = cells.count;
    for (std::size_t i = 0; i < count; i += float_lanes) {
        const Triple mean = triple_at(cells.place, i);
        Triple place = meet_planes(lists, i, mean);
        if (!hn::AllTrue(IntTag{}, load_ints(&cells.creases[i]) < ints(CreasedCells::boxed))) {
            for (const float sign : {-1.0F, 1.0F}) meet_box(cells, i, sign, mean, place);
        }
        for (int axis = 0; axis < 3; ++axis) {
            const Floats move = between(place[axis], floats(0), floats(1)) - mean[axis];
            store(mean[axis] + move * floats(sharpness), &cells.place[axis][i]);
        }
    }
}

/// From the mean of each cell's crossings toward where its faces meet. Smooth ground stays as it
/// is.
inline void sharpen(CellBatch& batch, float sharpness) {
    const std::size_t count = batch.count;
    alignas(64) Column<std::int16_t> creases{};
    BatchBits is_creased{};
    for (std::size_t i = 0; i < count; i += short_lanes) {
        const Shorts found = find_creases(batch.corners_at(i));
        store(found, &creases[i]);
        is_creased[i / 64] |= bits_of(ShortTag{}, found > shorts(0)) << i % 64;
    }
    if (is_creased == BatchBits{}) return;
    CreasedCells cells;
    pack(batch, creases, is_creased, cells);
    move_to_creases(cells, sharpness);
    unpack(cells, is_creased, batch);
}

}  // namespace karst::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
