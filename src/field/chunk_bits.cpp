#include "field/chunk_bits.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "field/chunk_bits.cpp"
#include <hwy/foreach_target.h>

#include "core/simd_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace karst::detail::HWY_NAMESPACE {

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
namespace {

constexpr std::uint64_t first_column = 0x0001'0001'0001'0001;
constexpr std::uint64_t last_column = first_column << 15;
constexpr std::size_t slice_words = 4;
constexpr std::size_t last_slice = ChunkBits::word_count - slice_words;

/// Floods the four rows of one word. Each step doubles the length of the runs that it can cross.
std::uint64_t flood_word(std::uint64_t bits, std::uint64_t open) {
    for (std::uint64_t before = 0; bits != before && bits != open;) {
        before = bits;
        std::uint64_t up = open & ~first_column;
        std::uint64_t down = open & ~last_column;
        for (int step = 1; step < chunk_side; step *= 2) {
            bits |= (bits << step & up) | (bits >> step & down);
            up &= up << step;
            down &= down >> step;
        }
        for (int row = 0; row < 3; ++row) bits |= (bits << 16 | bits >> 16) & open;
    }
    return bits;
}

}  // namespace

HWY_EXPORT(pack_chunk);
HWY_EXPORT(compare_bytes);
HWY_EXPORT(count_bits);

ChunkBits ChunkBits::of_signs(const std::array<std::int8_t, chunk_voxels>& values) {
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
    ChunkBits out;
    ChunkBits arriving = *this;
    // A bit for each word that something has arrived at.
    std::uint64_t waiting = 0;
    for (std::size_t i = 0; i < word_count; ++i) waiting |= std::uint64_t{words[i] != 0} << i;
    const auto send = [&](std::size_t to, std::uint64_t bits) {
        bits &= open.words[to] & ~out.words[to];
        arriving.words[to] |= bits;
        waiting |= std::uint64_t{bits != 0} << to;
    };
    while (waiting != 0) {
        const auto i = static_cast<std::size_t>(std::countr_zero(waiting));
        waiting &= waiting - 1;
        const std::uint64_t start = arriving.words[i] & open.words[i];
        const bool all_open = open.words[i] == UINT64_MAX && start != 0;
        const std::uint64_t bits = all_open ? UINT64_MAX : flood_word(start, open.words[i]);
        out.words[i] = bits;
        if (i % slice_words != 0) send(i - 1, bits << 48);
        if (i % slice_words != 3) send(i + 1, bits >> 48);
        if (i >= slice_words) send(i - slice_words, bits);
        if (i < last_slice) send(i + slice_words, bits);
    }
    return out;
}

}  // namespace karst::detail
#endif
