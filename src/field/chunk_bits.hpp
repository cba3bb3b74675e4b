#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <functional>

#include "core/coords.hpp"

namespace karst::detail {

/// One of the six ways to a neighbour.
struct AxisStep {
    int axis;
    int sign;

    template <class Space>
    constexpr GridPos<Space> from(GridPos<Space> position) const {
        position[axis] += sign;
        return position;
    }
};
inline constexpr std::array<AxisStep, 6> all_ways = {
    {{0, -1}, {0, 1}, {1, -1}, {1, 1}, {2, -1}, {2, 1}}};

/// A bit for each voxel of a chunk, in its order: a word is four rows, and four words a slice.
struct ChunkBits {
    using Distances = std::array<std::int8_t, chunk_voxels>;

    static constexpr std::size_t word_count = chunk_voxels / 64;
    static constexpr std::size_t slice_words = 4, last_slice = word_count - slice_words;
    static constexpr std::uint64_t first_column = 0x0001'0001'0001'0001;
    static constexpr std::uint64_t last_column = first_column << 15;

    std::array<std::uint64_t, word_count> words;

    constexpr ChunkBits() : words{} {}

    /// The values that are negative: of distances, the rock.
    static ChunkBits of_signs(const Distances& values);
    /// Of two chunks' distances that differ only in `part`: the rock of either that is air in the
    /// other, and that of the first alone.
    static ChunkBits of_turned(const Distances& a, const Distances& b, const VoxelBox& part);
    static ChunkBits of_rock_only_in(const Distances& a, const Distances& b, const VoxelBox& part);
    template <class Byte>
    static ChunkBits of_unequal(const std::array<Byte, chunk_voxels>& values,
                                const std::array<Byte, chunk_voxels>& others);
    /// The voxels of the chunk that lie in the box.
    static ChunkBits of_box(ChunkPos chunk, const VoxelBox& box);
    template <class Holds>
    static ChunkBits where(Holds&& holds) {
        std::array<std::int8_t, chunk_voxels> marks;
        for (std::size_t i = 0; i < marks.size(); ++i) marks[i] = holds(i) ? -1 : 0;
        return of_signs(marks);
    }

    bool has(std::size_t index) const { return (words[index / 64] >> index % 64 & 1) != 0; }
    void add(std::size_t index) { words[index / 64] |= std::uint64_t{1} << index % 64; }

    bool any() const;
    bool meets(const ChunkBits& other) const;
    int count() const;
    /// Only the first bit.
    ChunkBits first() const;
    /// Holds every voxel that is set.
    VoxelBox box_in(ChunkPos chunk) const;

    /// Adds the neighbours of `other`'s bits along an axis, but for those outside the chunk.
    void add_neighbours(const ChunkBits& other, int axis);
    /// Whether any has its neighbour that way outside the chunk.
    bool spills(AxisStep way) const;
    /// Those neighbours, as bits of the next chunk.
    ChunkBits spilled(AxisStep way) const;
    /// All of `open` that these bits reach through faces, without leaving the chunk.
    ChunkBits flooded(const ChunkBits& open) const;

    template <class Visit>
    void for_each(Visit&& visit) const {
        for (std::size_t i = 0; i < word_count; ++i) {
            for (std::uint64_t word = words[i]; word != 0; word &= word - 1) {
                visit(i * 64 + static_cast<std::size_t>(std::countr_zero(word)));
            }
        }
    }

    ChunkBits& operator|=(const ChunkBits& other) {
        for (std::size_t i = 0; i < word_count; ++i) words[i] |= other.words[i];
        return *this;
    }
    friend ChunkBits operator|(const ChunkBits& a, const ChunkBits& b) {
        return joined(a, b, std::bit_or{});
    }
    friend ChunkBits operator&(const ChunkBits& a, const ChunkBits& b) {
        return joined(a, b, std::bit_and{});
    }
    friend ChunkBits operator^(const ChunkBits& a, const ChunkBits& b) {
        return joined(a, b, std::bit_xor{});
    }
    friend ChunkBits operator-(const ChunkBits& a, const ChunkBits& b) {
        return joined(a, b, [](std::uint64_t own, std::uint64_t other) { return own & ~other; });
    }

private:
    /// For bits that are all about to be written, since clearing them would cost as much.
    struct Unset {};
    explicit ChunkBits(Unset /*tag*/) {}
    template <class Join>
    static ChunkBits joined(const ChunkBits& a, const ChunkBits& b, Join join) {
        ChunkBits out(Unset{});
        for (std::size_t i = 0; i < word_count; ++i) out.words[i] = join(a.words[i], b.words[i]);
        return out;
    }
};

}  // namespace karst::detail
