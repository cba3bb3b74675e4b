#pragma once

#include <bit>

#include "core/coords.hpp"

// Chunks by level of detail, and in cells of 4 × 4 × 4, which a word has a bit for each of.
namespace karst::detail {

/// A chunk of one level of detail.
struct LevelPos {
    int level = 0;
    ChunkPos position;
    friend auto operator<=>(const LevelPos&, const LevelPos&) = default;
};

struct CellSpace;
using CellPos = GridPos<CellSpace>;
using CellBox = GridBox<CellSpace>;

/// A cell of one level of detail.
struct LevelCell {
    int level = 0;
    CellPos position;
    friend auto operator<=>(const LevelCell&, const LevelCell&) = default;
};

struct LevelHash {
    template <class Place>
    std::size_t operator()(Place place) const noexcept {
        return GridHash()(place.position) + static_cast<std::size_t>(place.level);
    }
};

/// Chunks of one cell, along X, then Y, then Z.
using ChunkMask = std::uint64_t;
inline constexpr ChunkMask whole_cell = ~ChunkMask{0};

/// The bits of a box that lies within 4 × 4 × 4 from zero.
constexpr ChunkMask mask_of(const ChunkBox& steps) {
    // The product spreads the bits of a row over the rows and the slices, with no carry.
    ChunkMask mask = 1;
    for (int axis = 0; axis < 3; ++axis) {
        ChunkMask along = 0;
        for (int i = steps.min[axis]; i < steps.max[axis]; ++i)
            along |= ChunkMask{1} << (i << 2 * axis);
        mask *= along;
    }
    return mask;
}

/// The cells of one volume. They begin at its first chunk, as the nodes of its index do.
struct CellGrid {
    ChunkPos origin;

    constexpr CellPos cell_of(ChunkPos chunk) const {
        return coarser<CellSpace>(chunk - origin, 2);
    }
    constexpr LevelCell cell_of(LevelPos chunk) const {
        return {chunk.level, cell_of(chunk.position)};
    }
    constexpr CellBox cells_of(const ChunkBox& box) const {
        return coarser<CellSpace>(ChunkBox{box.min - origin, box.max - origin}, 2);
    }
    constexpr ChunkBox chunks_in(const CellBox& cells) const {
        const ChunkBox box = finer<ChunkSpace>(cells, 2);
        return {box.min + origin, box.max + origin};
    }
    constexpr ChunkBox chunks_in(CellPos cell) const { return chunks_in(CellBox::of(cell)); }

    constexpr ChunkMask bit_of(ChunkPos chunk) const {
        const ChunkPos step = chunk - origin;
        return ChunkMask{1} << ((step.x & 3) + 4 * (step.y & 3) + 16 * (step.z & 3));
    }
    /// The chunks of the cell that lie in the box.
    constexpr ChunkMask part_of(CellPos cell, const ChunkBox& box) const {
        const ChunkBox all = chunks_in(cell), part = box & all;
        return part.empty() ? 0 : mask_of({part.min - all.min, part.max - all.min});
    }
    template <class Visit>
    constexpr void for_each(CellPos cell, ChunkMask mask, Visit&& visit) const {
        const ChunkPos first = chunks_in(cell).min;
        for (; mask != 0; mask &= mask - 1) {
            const int bit = std::countr_zero(mask);
            visit(first + ChunkPos{bit % 4, bit / 4 % 4, bit / 16});
        }
    }
    constexpr ChunkBox box_around(CellPos cell, ChunkMask mask) const {
        ChunkBox box;
        for_each(cell, mask, [&](ChunkPos chunk) { box = box | ChunkBox::of(chunk); });
        return box;
    }
};

}  // namespace karst::detail
