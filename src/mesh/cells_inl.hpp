// Highway compiles this once for each target, so its guard toggles in place of `#pragma once`.
#if defined(KARST_MESH_CELLS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KARST_MESH_CELLS_INL
#undef KARST_MESH_CELLS_INL
#else
#define KARST_MESH_CELLS_INL
#endif

#include <bit>

#include "core/simd_inl.hpp"
#include "mesh/kernel.hpp"

// Finding the cells that a surface crosses, and reading and writing a vector of them at a time.
HWY_BEFORE_NAMESPACE();
namespace karst::detail::HWY_NAMESPACE {

/// A bit for each voxel of a grid, in the grid's order, so that a neighbour along any axis is a
/// fixed number of bits away.
template <int side>
struct Bits {
    static constexpr std::size_t words = (side * side * side + 63) / 64;
    static constexpr std::size_t reach = side * side / 64 + 2;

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

/// Lists the bits that are set, and gives their number.
template <std::size_t words>
HWY_INLINE std::size_t list_bits(const std::array<std::uint64_t, words>& bits,
                                 std::int32_t* HWY_RESTRICT list) {
    std::size_t count = 0;
    for (std::size_t i = 0; i < words; ++i) {
        // Eight are written whether or not there are so many, since a loop that stops at the last
        // bit mispredicts for every word. The next word writes over what was too much.
        std::uint64_t word = bits[i];
        std::int32_t* HWY_RESTRICT out = list + count;
        count += static_cast<std::size_t>(std::popcount(word));
        while (word != 0) {
            for (int n = 0; n < 8; ++n, word &= word - 1) {
                *out++ = static_cast<std::int32_t>(i * 64) + std::countr_zero(word);
            }
        }
    }
    return count;
}

/// Lists those of the `wanted` cells that have both rock and air at their corners.
template <int side>
std::size_t find_cells(const Bits<side>& rock, const Bits<side>& wanted,
                       std::int32_t* HWY_RESTRICT cells) {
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
    std::array<std::uint64_t, words> crossed;
    for (std::size_t i = 0; i < words; ++i) {
        crossed[i] = wanted.at[i] & (mixed.at[i] | mixed.template ahead<side * side>(i) |
                                     (rock.at[i] ^ rock.template ahead<side * side>(i)));
    }
    return list_bits(crossed, cells);
}

/// X, Y and Z of voxels, from their indices in the grid.
template <int side>
HWY_INLINE Triple coordinates_of(Ints voxels) {
    const Floats index = to_floats(voxels);
    const Floats row = hn::Floor((index + floats(0.5F)) * floats(1.0F / side));
    const Floats z = hn::Floor((index + floats(0.5F)) * floats(1.0F / (side * side)));
    return {index - row * floats(side), row - z * floats(side), z};
}

/// Four voxels in a row, from each of the offsets.
HWY_INLINE Ints gather_rows(const Steps* distance, Ints offsets) {
    return hn::GatherOffset(IntTag{}, reinterpret_cast<const std::int32_t*>(distance), offsets);
}
template <int n>
HWY_INLINE Ints voxel_in(Ints rows) {
    return hn::ShiftRight<24>(hn::ShiftLeft<24 - 8 * n>(rows));
}

/// From 0 to 1 between two voxels' centres, to steps of the vertex grid that reach neither.
HWY_INLINE Floats snapped(Floats fraction) {
    return between(hn::Round(fraction * floats(vertex_grid)), floats(1), floats(vertex_grid - 1));
}

HWY_INLINE void store(const Triple& values, Float3* out) {
    hn::StoreInterleaved3(values[0], values[1], values[2], FloatTag{},
                          reinterpret_cast<float*>(out));
}

/// Straight up where there is no gradient.
HWY_INLINE Triple normal_of(const Triple& gradient) {
    const Floats squared = dot(gradient, gradient);
    const auto level = squared == floats(0);
    const Floats scale = floats(1) / hn::Sqrt(hn::IfThenElse(level, floats(1), squared));
    return {gradient[0] * scale, hn::IfThenElse(level, floats(1), gradient[1] * scale),
            gradient[2] * scale};
}

}  // namespace karst::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
