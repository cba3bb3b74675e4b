// Highway compiles this once for each target, so its guard toggles in place of `#pragma once`.
#if defined(KARST_MESH_CELLS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KARST_MESH_CELLS_INL
#undef KARST_MESH_CELLS_INL
#else
#define KARST_MESH_CELLS_INL
#endif

#include <algorithm>
#include <bit>

#include "mesh/kernel.hpp"
#include "mesh/lists_inl.hpp"

// Finding the cells that a surface crosses, and reading and writing a vector of them at a time.
HWY_BEFORE_NAMESPACE();
namespace karst::detail::HWY_NAMESPACE {

/// A bit for each voxel of a grid, in the grid's order, so that a neighbour along any axis is a
/// fixed number of bits away.
template <int side>
struct Bits {
    static constexpr std::size_t words = (side * side * side + 63) / 64;
    static constexpr std::size_t reach = side * side / 64 + 2;

    /// What `list_bits` takes.
    using Words = std::array<std::uint64_t, (words + 7) / 8 * 8>;

    std::array<std::uint64_t, words + reach> at;

    static constexpr Bits of(const VoxelBox& box) {
        Bits bits{};
        const std::uint64_t run = (std::uint64_t{1} << box.size().x) - 1;
        for (int z = box.min.z; z < box.max.z; ++z) {
            for (int y = box.min.y; y < box.max.y; ++y) {
                const int row = (z * side + y) * side + box.min.x;
                bits.at[row / 64] |= run << row % 64;
                bits.at[row / 64 + 1] |= run >> 1 >> (63 - row % 64);
            }
        }
        return bits;
    }

    HWY_INLINE void take_rock(const Steps* distance) {
        pack_signs(distance, std::span(at).first(words));
        std::fill(at.begin() + words, at.end(), 0);
    }

    /// Word `i` of these bits moved back by `offset`.
    template <int offset>
    HWY_INLINE std::uint64_t ahead(std::size_t i) const {
        static_assert(offset % 64 != 0);
        return at[i + offset / 64] >> offset % 64 | at[i + offset / 64 + 1] << (64 - offset % 64);
    }
};

template <int side>
inline constexpr std::array<int, 3> strides = {1, side, side* side};

/// Those of the `wanted` cells that have both rock and air at their corners.
template <int side>
typename Bits<side>::Words crossed_cells(const Bits<side>& rock, const Bits<side>& wanted) {
    constexpr std::size_t words = Bits<side>::words;
    Bits<side> mixed;
    std::fill(mixed.at.begin() + words, mixed.at.end(), 0);
    // A square is mixed if a corner differs from its first; a cell, if either of its two squares is
    // mixed or they differ from each other.
    for (std::size_t i = 0; i < words; ++i) {
        const std::uint64_t first = rock.at[i];
        mixed.at[i] = (first ^ rock.template ahead<1>(i)) | (first ^ rock.template ahead<side>(i)) |
                      (first ^ rock.template ahead<side + 1>(i));
    }
    typename Bits<side>::Words crossed;
    for (std::size_t i = 0; i < words; ++i) {
        crossed[i] = wanted.at[i] & (mixed.at[i] | mixed.template ahead<side * side>(i) |
                                     (rock.at[i] ^ rock.template ahead<side * side>(i)));
    }
    std::fill(crossed.begin() + words, crossed.end(), 0);
    return crossed;
}

/// For each byte, how many of its bits are set before each.
alignas(16) inline constexpr auto ranks_of_bits = [] {
    std::array<Eight, 256> table{};
    for (unsigned i = 0; i < 8 * table.size(); ++i)
        table[i / 8][i % 8] = static_cast<std::uint16_t>(std::popcount(i / 8 % (1U << i % 8)));
    return table;
}();

/// Picks the byte at each bit that is set, and the one after it.
alignas(16) inline constexpr auto pairs_at_bits = table_of_bits([](int n) {
    return n | (n + 1) << 8;
});

/// Fills `cells`, `rows` and `vertex_of_cell`, and gives the number of cells. One shuffle reads the
/// rows of up to eight cells, where a gather is slow on many CPUs.
template <int side>
std::size_t list_cells(const typename Bits<side>::Words& crossed, const Steps* distance,
                       KernelScratch& scratch) {
    const auto read = [&](std::size_t first, unsigned byte, std::size_t count) HWY_ATTR {
        store_sums(ranks_of_bits[byte], count, &scratch.vertex_of_cell[first]);
        const Eight order = pairs_at_bits[byte];
        for (int row = 0; row < 4; ++row) {
            shuffle_bytes(distance + first + (row & 1) * side + (row >> 1) * side * side, order,
                          &scratch.rows[row][count]);
        }
    };
    const std::size_t count = list_bits(crossed, scratch.cells.data(), read);
    // A cell that nothing crosses is a harmless filler for the last vectors.
    std::fill_n(&scratch.cells[count], KernelScratch::slack, 0);
    for (auto& row : scratch.rows) std::fill_n(&row[count], KernelScratch::slack, 0);
    return count;
}

/// Lists the crossed edges along one axis, by their first voxels. They keep off the grid's rim,
/// except that along their axis they begin at `first`.
template <int side, int axis, int first>
std::size_t list_edges(const Bits<side>& rock, std::uint16_t* edges) {
    static constexpr auto wanted = [] {
        VoxelBox firsts{{1, 1, 1}, VoxelPos{} + (side - 1)};
        firsts.min[axis] = first;
        firsts.max[axis] = side - 2;
        return Bits<side>::of(firsts);
    }();
    constexpr std::size_t words = Bits<side>::words;
    typename Bits<side>::Words crossed;
    for (std::size_t i = 0; i < words; ++i)
        crossed[i] = wanted.at[i] & (rock.at[i] ^ rock.template ahead<strides<side>[axis]>(i));
    std::fill(crossed.begin() + words, crossed.end(), 0);
    return list_bits(crossed, edges);
}

// Whole numbers are worked out in 16 bits, where a vector holds twice as many as of floats.
using ShortTag = hn::CappedTag<std::int16_t, 32>;
using Shorts = hn::Vec<ShortTag>;
inline constexpr std::size_t short_lanes = hn::MaxLanes(ShortTag{});

HWY_INLINE Shorts shorts(int value) {
    return hn::Set(ShortTag{}, static_cast<std::int16_t>(value));
}
template <class Short>
HWY_INLINE Shorts load_shorts(const Short* from) {
    return hn::BitCast(ShortTag{}, hn::LoadU(hn::Rebind<Short, ShortTag>{}, from));
}
template <class Narrow>
HWY_INLINE Ints load_ints(const Narrow* from) {
    return hn::PromoteTo(IntTag{}, hn::LoadU(hn::Rebind<Narrow, IntTag>{}, from));
}
template <class Narrow>
HWY_INLINE Floats load_floats(const Narrow* from) {
    return to_floats(load_ints(from));
}
HWY_INLINE Floats load_floats(const float* from) { return hn::LoadU(FloatTag{}, from); }

template <class Vector>
HWY_INLINE void store(Vector values, hn::TFromV<Vector>* to) {
    hn::StoreU(values, hn::DFromV<Vector>{}, to);
}

/// X, Y and Z of voxels, from their indices in the grid. It divides by multiplying, with enough
/// bits to be exact for every voxel of the grids that there are.
template <int side, class Tag>
HWY_INLINE std::array<hn::Vec<Tag>, 3> coordinates_of(Tag tag, const std::uint16_t* voxels) {
    constexpr unsigned layer = side * side;
    constexpr int shift = std::bit_width(layer) - 1;
    const hn::RebindToUnsigned<Tag> plain;
    const auto all = [=](unsigned n)
                         HWY_ATTR { return hn::Set(plain, static_cast<std::uint16_t>(n)); };
    const auto index = hn::LoadU(plain, voxels);
    const auto z = hn::ShiftRight<shift>(hn::MulHigh(index, all((0x10000U << shift) / layer + 1)));
    const auto rest = index - z * all(layer);
    const auto y = hn::MulHigh(rest, all(0x10000U / side + 1));
    return {hn::BitCast(tag, rest - y * all(side)), hn::BitCast(tag, y), hn::BitCast(tag, z)};
}

template <int side>
HWY_INLINE Triple coordinates_of(const std::uint16_t* voxels) {
    const auto [x, y, z] = coordinates_of<side>(hn::Rebind<std::int16_t, IntTag>{}, voxels);
    return {to_floats(hn::PromoteTo(IntTag{}, x)), to_floats(hn::PromoteTo(IntTag{}, y)),
            to_floats(hn::PromoteTo(IntTag{}, z))};
}

/// From 0 to 1 between two voxels' centres, to steps of the vertex grid that reach neither.
HWY_INLINE Floats snapped(Floats fraction) {
    return between(hn::Round(fraction * floats(vertex_grid)), floats(1), floats(vertex_grid - 1));
}

HWY_INLINE void store(const Triple& values, Float3* out) {
    hn::StoreInterleaved3(values[0], values[1], values[2], FloatTag{},
                          reinterpret_cast<float*>(out));
}

}  // namespace karst::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
