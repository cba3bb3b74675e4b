#pragma once

#include <bitset>
#include <memory>
#include <span>
#include <vector>

#include "water/water_grid.hpp"

namespace karst::detail {

/// From `bottom` up to `top`.
struct Stretch {
    Height bottom = 0, top = 0;

    Height size() const { return top - bottom; }
    friend bool operator==(const Stretch&, const Stretch&) = default;
};

/// Rock between the centre of a column and that of the next along an axis, where neither has it.
struct Barrier {
    int pipe = 0;  ///< Twice the column, plus the axis.
    Stretch rock;

    friend bool operator==(const Barrier&, const Barrier&) = default;
};

/// The stretches of air in each column of a tile. A cell is one such span: its index is that of its
/// column, plus `tile_columns` for each span above it. A cell that is not there has no height.
struct Spans {
    static constexpr int max_layers = 32;

    /// What holds the water of a cell.
    enum class Kind : std::uint8_t {
        covered,  ///< One volume has rock both above and below it.
        open,     ///< It is not covered, and no sea either.
        sea,
    };

    int cells() const { return static_cast<int>(floor.size()); }
    int layers() const { return cells() / tile_columns; }
    bool has(int cell) const { return cell < cells() && ceiling[cell] > floor[cell]; }
    Height room(int cell) const { return ceiling[cell] - floor[cell]; }
    bool is_sea(int cell) const { return kind[cell] == Kind::sea; }
    /// Whether it never holds water of its own: it is sea, or has nothing under it.
    bool is_fixed(int cell) const { return is_sea(cell) || floor[cell] == lowest_height; }
    /// The cell of a column that holds the height, or -1.
    int cell_at(int column, Height y) const {
        for (int cell = column; has(cell) && y < ceiling[cell]; cell += tile_columns) {
            if (y >= floor[cell]) return cell;
        }
        return -1;
    }
    void set_layers(int count);
    std::span<const Barrier> barriers_in(int pipe) const;

    friend bool operator==(const Spans&, const Spans&) = default;

    std::vector<Height> floor, ceiling;
    std::vector<Kind> kind;
    Height sea = lowest_height;     ///< The level of those that are sea.
    std::vector<Barrier> barriers;  ///< In order of pipe, and then from the bottom.
    std::bitset<std::size_t{2} * tile_columns> is_barred;  ///< For each pipe.
    /// If not, they were read from a save or from the server, and have no barriers.
    bool is_sampled = false;
};

using SharedSpans = std::shared_ptr<const Spans>;

/// Calls `visit(cell, opening)` for each way from a cell into the next column, which is in `next`.
template <class Visit>
void for_each_opening(const Spans& own, int cell, const Spans& next, int column,
                      std::span<const Barrier> barriers, Visit&& visit) {
    // A narrower slit beside a barrier comes from rounding.
    constexpr Height least_slit = cell_units / 4;
    for (int other = column; next.has(other); other += tile_columns) {
        const Stretch both{std::max(own.floor[cell], next.floor[other]),
                           std::min(own.ceiling[cell], next.ceiling[other])};
        Stretch left = both;
        for (const Barrier& barrier : barriers) {
            if (barrier.rock.top <= left.bottom || barrier.rock.bottom >= left.top) continue;
            if (barrier.rock.bottom - left.bottom >= least_slit)
                visit(other, Stretch{left.bottom, barrier.rock.bottom});
            left.bottom = barrier.rock.top;
        }
        if (left.size() >= (left == both ? 1 : least_slit)) visit(other, left);
    }
}

/// A cell of any tile.
struct CellRef {
    TilePos tile;
    int cell = 0;

    std::int32_t x() const { return tile.x * tile_side + cell % tile_side; }
    std::int32_t z() const { return tile.z * tile_side + cell / tile_side % tile_side; }
};

/// Calls `visit(cell, opening)` for each way out of a cell. `spans_of` gives a tile's, or null.
template <class SpansOf, class Visit>
void for_each_way_out(CellRef from, SpansOf&& spans_of, Visit&& visit) {
    const Spans& own = *spans_of(from.tile);
    for (int way = 0; way < 4; ++way) {
        const std::int32_t x = from.x() + tile_ways[way].x, z = from.z() + tile_ways[way].z;
        const TilePos tile = tile_of(x, z);
        const Spans* next = tile == from.tile ? &own : spans_of(tile);
        if (next == nullptr) continue;
        const int column = column_of(x, z);
        const auto barriers = way < 2 ? own.barriers_in(2 * (from.cell % tile_columns) + way)
                                      : next->barriers_in(2 * column + way - 2);
        for_each_opening(own, from.cell, *next, column, barriers,
                         [&](int cell, Stretch opening) { visit(CellRef{tile, cell}, opening); });
    }
}

}  // namespace karst::detail
