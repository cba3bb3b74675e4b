#include "field/chunk_bits.hpp"

#include "field/chunk.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "field/chunk_bits.cpp"
#include <hwy/foreach_target.h>

#include "core/simd_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace karst::detail::HWY_NAMESPACE {
namespace {

using Words = std::array<std::uint64_t, ChunkBits::word_count>;
using WordTag = hn::CappedTag<std::uint64_t, ChunkBits::slice_words>;

constexpr std::size_t slice_words = ChunkBits::slice_words;
constexpr std::size_t word_lanes = hn::MaxLanes(WordTag{});

HWY_INLINE hn::Vec<WordTag> load(const Words& words, std::size_t i) {
    return hn::LoadU(WordTag{}, &words[i]);
}

// Each of these spreads the bits both ways along one axis, as far as it is open.

// Toward higher X a carry runs through the open bits, and back each step doubles the reach.
HWY_INLINE void spread_along_x(Words& bits, const Words& open) {
    const WordTag tag;
    for (std::size_t i = 0; i < bits.size(); i += word_lanes) {
        auto way = hn::AndNot(hn::Set(tag, ChunkBits::last_column), load(open, i));
        auto word = load(bits, i);
        word = word | (((way + (word & way)) ^ way) & load(open, i));
        for (int step = 1; step < chunk_side; step *= 2) {
            word = word | (hn::ShiftRightSame(word, step) & way);
            way = way & hn::ShiftRightSame(way, step);
        }
        hn::StoreU(word, tag, &bits[i]);
    }
}

HWY_INLINE void spread_along_y(Words& HWY_RESTRICT bits, const Words& HWY_RESTRICT open) {
    for (std::size_t slice = 0; slice < bits.size(); slice += slice_words) {
        std::uint64_t word = 0;
        for (std::size_t i = slice; i < slice + slice_words; ++i) {
            word = bits[i] | (word >> 48 & open[i]);
            word |= word << 16 & open[i];
            bits[i] = word |= word << 32 & open[i] & open[i] << 16;
        }
        word = 0;
        for (std::size_t i = slice + slice_words; i-- > slice;) {
            word = bits[i] | (word << 48 & open[i]);
            word |= word >> 16 & open[i];
            bits[i] = word |= word >> 32 & open[i] & open[i] >> 16;
        }
    }
}

HWY_INLINE void spread_along_z(Words& bits, const Words& open) {
    const WordTag tag;
    for (std::size_t first = 0; first < slice_words; first += word_lanes) {
        auto word = hn::Zero(tag);
        const auto step_to = [&](std::size_t z) HWY_ATTR {
            const std::size_t i = z * slice_words + first;
            word = load(bits, i) | (word & load(open, i));
            hn::StoreU(word, tag, &bits[i]);
        };
        for (std::size_t z = 0; z < chunk_side; ++z) step_to(z);
        for (std::size_t z = chunk_side - 1; z-- > 0;) step_to(z);
    }
}

HWY_INLINE bool are_equal(const Words& a, const Words& b) {
    const WordTag tag;
    auto differing = hn::Zero(tag);
    for (std::size_t i = 0; i < a.size(); i += word_lanes)
        differing = differing | (load(a, i) ^ load(b, i));
    return hn::AllTrue(tag, differing == hn::Zero(tag));
}

}  // namespace

// Whole sweeps have no branches. A chunk's rock is mostly one piece, which two or three fill.
void flood_bits(ChunkBits& bits, const ChunkBits& open) {
    for (Words before{}; !are_equal(before, bits.words);) {
        before = bits.words;
        spread_along_z(bits.words, open.words);
        if (are_equal(bits.words, open.words)) return;
        spread_along_x(bits.words, open.words);
        if (are_equal(bits.words, open.words)) return;
        spread_along_y(bits.words, open.words);
    }
}

void pack_turned(const std::int8_t* a, const std::int8_t* b, bool both_ways,
                 std::span<std::uint64_t> words) {
    const DistanceTag tag;
    const auto any_sign = hn::Set(tag, static_cast<std::int8_t>(both_ways ? -1 : 0));
    pack_bits(tag, words, [&](std::size_t i) HWY_ATTR {
        const auto own = hn::LoadU(tag, a + i);
        return ((own ^ hn::LoadU(tag, b + i)) & (own | any_sign)) < hn::Zero(tag);
    });
}

void pack_chunk(const std::int8_t* values, ChunkBits& bits) { pack_signs(values, bits.words); }

void compare_bytes(const std::uint8_t* values, const std::uint8_t* others, ChunkBits& bits) {
    const ByteTag tag;
    pack_bits(tag, bits.words, [&](std::size_t i) HWY_ATTR {
        return hn::LoadU(tag, values + i) != hn::LoadU(tag, others + i);
    });
}

int count_bits(const ChunkBits& bits) {
    int count = 0;
    for (const std::uint64_t word : bits.words) count += std::popcount(word);
    return count;
}

}  // namespace karst::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace karst::detail {

HWY_EXPORT(pack_chunk);
HWY_EXPORT(compare_bytes);
HWY_EXPORT(count_bits);
HWY_EXPORT(flood_bits);
HWY_EXPORT(pack_turned);

namespace {

ChunkBits turned_between(const ChunkBits::Distances& a, const ChunkBits::Distances& b,
                         const VoxelBox& part, bool both_ways) {
    ChunkBits bits;
    const auto [first, end] = slices_of(part);
    HWY_DYNAMIC_DISPATCH(pack_turned)(
        &a[first], &b[first], both_ways,
        std::span(bits.words).subspan(first / 64, (end - first) / 64));
    return bits;
}

}  // namespace

ChunkBits ChunkBits::of_turned(const Distances& a, const Distances& b, const VoxelBox& part) {
    return turned_between(a, b, part, true);
}

ChunkBits ChunkBits::of_rock_only_in(const Distances& a, const Distances& b, const VoxelBox& part) {
    return turned_between(a, b, part, false);
}

ChunkBits ChunkBits::of_signs(const Distances& values) {
    ChunkBits bits(Unset{});
    HWY_DYNAMIC_DISPATCH(pack_chunk)(values.data(), bits);
    return bits;
}

template <class Byte>
ChunkBits ChunkBits::of_unequal(const std::array<Byte, chunk_voxels>& values,
                                const std::array<Byte, chunk_voxels>& others) {
    ChunkBits bits(Unset{});
    HWY_DYNAMIC_DISPATCH(compare_bytes)(reinterpret_cast<const std::uint8_t*>(values.data()),
                                        reinterpret_cast<const std::uint8_t*>(others.data()), bits);
    return bits;
}
template ChunkBits ChunkBits::of_unequal(const std::array<std::int8_t, chunk_voxels>&,
                                         const std::array<std::int8_t, chunk_voxels>&);
template ChunkBits ChunkBits::of_unequal(const std::array<std::uint8_t, chunk_voxels>&,
                                         const std::array<std::uint8_t, chunk_voxels>&);

ChunkBits ChunkBits::of_box(ChunkPos chunk, const VoxelBox& box) {
    ChunkBits bits;
    const VoxelBox part = box & voxels_of(chunk);
    if (part.empty()) return bits;
    const std::uint64_t row = (std::uint64_t{1} << part.size().x) - 1;
    std::array<std::uint64_t, slice_words> slice{};
    for (std::int32_t y = part.min.y; y < part.max.y; ++y) {
        const std::size_t first = index_in_chunk({part.min.x, y, 0});
        slice[first / 64] |= row << first % 64;
    }
    for (std::int32_t z = part.min.z; z < part.max.z; ++z) {
        std::ranges::copy(slice, &bits.words[index_in_chunk({0, 0, z}) / 64]);
    }
    return bits;
}

bool ChunkBits::any() const {
    std::uint64_t all = 0;
    for (const std::uint64_t word : words) all |= word;
    return all != 0;
}

bool ChunkBits::meets(const ChunkBits& other) const {
    std::uint64_t all = 0;
    for (std::size_t i = 0; i < word_count; ++i) all |= words[i] & other.words[i];
    return all != 0;
}

int ChunkBits::count() const { return HWY_DYNAMIC_DISPATCH(count_bits)(*this); }

ChunkBits ChunkBits::first() const {
    ChunkBits bits;
    for (std::size_t i = 0; i < word_count; ++i) {
        bits.words[i] = words[i] & (0 - words[i]);
        if (words[i] != 0) break;
    }
    return bits;
}

VoxelBox ChunkBits::box_in(ChunkPos chunk) const {
    std::array<std::uint16_t, 3> used{};
    std::array<std::uint64_t, slice_words> shadow{};
    for (std::size_t z = 0; z < chunk_side; ++z) {
        std::uint64_t slice = 0;
        for (std::size_t i = 0; i < slice_words; ++i) {
            shadow[i] |= words[z * slice_words + i];
            slice |= words[z * slice_words + i];
        }
        used[2] |= static_cast<std::uint16_t>((slice != 0 ? 1 : 0) << z);
    }
    for (std::size_t y = 0; y < chunk_side; ++y) {
        const auto row = static_cast<std::uint16_t>(shadow[y / 4] >> y % 4 * 16);
        used[0] |= row;
        used[1] |= static_cast<std::uint16_t>((row != 0 ? 1 : 0) << y);
    }
    VoxelBox box = voxels_of(chunk);
    for (int axis = 0; axis < 3; ++axis) {
        box.min[axis] += std::countr_zero(used[axis]);
        box.max[axis] -= std::countl_zero(used[axis]);
    }
    return box;
}

void ChunkBits::add_neighbours(const ChunkBits& other, int axis) {
    const auto& from = other.words;
    if (axis == 0) {
        for (std::size_t i = 0; i < word_count; ++i)
            words[i] |= (from[i] << 1 & ~first_column) | (from[i] >> 1 & ~last_column);
    } else if (axis == 1) {
        for (std::size_t i = 0; i < word_count; ++i) words[i] |= from[i] << 16 | from[i] >> 16;
        for (std::size_t slice = 0; slice < word_count; slice += slice_words) {
            for (std::size_t i = slice + 1; i < slice + slice_words; ++i) {
                words[i] |= from[i - 1] >> 48;
                words[i - 1] |= from[i] << 48;
            }
        }
    } else {
        for (std::size_t i = 0; i < last_slice; ++i) words[i] |= from[i + slice_words];
        for (std::size_t i = 0; i < last_slice; ++i) words[i + slice_words] |= from[i];
    }
}

bool ChunkBits::spills(AxisStep way) const {
    const bool up = way.sign > 0;
    std::uint64_t all = 0;
    if (way.axis == 0) {
        for (const std::uint64_t word : words) all |= word;
        return (all & (up ? last_column : first_column)) != 0;
    }
    if (way.axis == 1) {
        for (std::size_t i = up ? 3 : 0; i < word_count; i += slice_words) all |= words[i];
        return (up ? all >> 48 : all << 48) != 0;
    }
    for (std::size_t i = 0; i < slice_words; ++i) all |= words[(up ? last_slice : 0) + i];
    return all != 0;
}

ChunkBits ChunkBits::spilled(AxisStep way) const {
    ChunkBits out;
    const bool up = way.sign > 0;
    if (way.axis == 0) {
        for (std::size_t i = 0; i < word_count; ++i) {
            out.words[i] = up ? (words[i] & last_column) >> 15 : (words[i] & first_column) << 15;
        }
    } else if (way.axis == 2) {
        std::copy_n(&words[up ? last_slice : 0], slice_words, &out.words[up ? 0 : last_slice]);
    } else {
        for (std::size_t i = 0; i < word_count; i += slice_words) {
            out.words[up ? i : i + 3] = up ? words[i + 3] >> 48 : words[i] << 48;
        }
    }
    return out;
}

ChunkBits ChunkBits::flooded(const ChunkBits& open) const {
    ChunkBits out = *this & open;
    HWY_DYNAMIC_DISPATCH(flood_bits)(out, open);
    return out;
}

}  // namespace karst::detail
#endif
