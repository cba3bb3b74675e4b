#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>

#include "core/maths.hpp"

// Water stands in square columns along the world's axes, which are kept in square tiles.
namespace karst::detail {

/// A Y in units. An amount of water is the height that it has in one column.
using Height = std::int32_t;

inline constexpr Height cell_units = 1 << 14;
inline constexpr Height highest_height = 1 << 29, lowest_height = -highest_height;
/// Floors and ceilings are multiples of it.
inline constexpr Height floor_step = cell_units / 64;
/// Less water than this is a film, which is neither drawn nor found by queries.
inline constexpr Height least_depth = cell_units / 64;
/// Water that is pressed into a full span has this much head for each unit too many.
inline constexpr Height head_per_excess = 64;

inline constexpr int tile_shift = 5;
inline constexpr int tile_side = 1 << tile_shift;
inline constexpr int tile_columns = tile_side * tile_side;

/// In the order in which tiles take their step: each comes before those at +X and at +Z.
struct TilePos {
    std::int32_t z = 0, x = 0;

    friend auto operator<=>(const TilePos&, const TilePos&) = default;
    friend TilePos operator+(TilePos a, TilePos b) { return {a.z + b.z, a.x + b.x}; }
};

/// +X, +Z, −X and −Z. The first two are the axes.
inline constexpr std::array<TilePos, 4> tile_ways = {{{0, 1}, {1, 0}, {0, -1}, {-1, 0}}};

/// Columns or tiles, from the first of each pair up to, but without, the second.
struct Rect {
    std::int32_t x0 = 0, x1 = 0, z0 = 0, z1 = 0;

    static constexpr Rect of(TilePos tile) { return {tile.x, tile.x + 1, tile.z, tile.z + 1}; }
    static constexpr Rect whole_tile() { return {0, tile_side, 0, tile_side}; }

    bool empty() const { return x0 >= x1 || z0 >= z1; }
    double count() const { return empty() ? 0 : 1.0 * (x1 - x0) * (z1 - z0); }
    bool contains(std::int32_t x, std::int32_t z) const {
        return x0 <= x && x < x1 && z0 <= z && z < z1;
    }
    Rect grown(int margin) const { return {x0 - margin, x1 + margin, z0 - margin, z1 + margin}; }
    /// Of an area of columns.
    Rect tiles() const {
        return {x0 >> tile_shift, ((x1 - 1) >> tile_shift) + 1, z0 >> tile_shift,
                ((z1 - 1) >> tile_shift) + 1};
    }
    /// Its columns in one tile, counted from that tile's first.
    Rect within(TilePos tile) const {
        const std::int32_t x = tile.x * tile_side, z = tile.z * tile_side;
        return Rect{x0 - x, x1 - x, z0 - z, z1 - z} & whole_tile();
    }
    template <class Visit>
    void for_each(Visit&& visit) const {
        for (std::int32_t z = z0; z < z1; ++z) {
            for (std::int32_t x = x0; x < x1; ++x) visit(x, z);
        }
    }

    friend Rect operator&(const Rect& a, const Rect& b) {
        return {std::max(a.x0, b.x0), std::min(a.x1, b.x1), std::max(a.z0, b.z0),
                std::min(a.z1, b.z1)};
    }
    friend Rect operator|(const Rect& a, const Rect& b) {
        if (a.empty() || b.empty()) return a.empty() ? b : a;
        return {std::min(a.x0, b.x0), std::max(a.x1, b.x1), std::min(a.z0, b.z0),
                std::max(a.z1, b.z1)};
    }
};

constexpr TilePos tile_of(std::int32_t x, std::int32_t z) {
    return {z >> tile_shift, x >> tile_shift};
}
/// Its place in its tile, whose columns run along X and then Z.
constexpr int column_of(std::int32_t x, std::int32_t z) {
    return (z & (tile_side - 1)) * tile_side + (x & (tile_side - 1));
}

/// The way between metres and a world's columns.
struct WaterGrid {
    WaterGrid() = default;
    WaterGrid(double cell_size, std::optional<double> sea_level)
        : cell(cell_size), sea(sea_level ? height_of(*sea_level) : lowest_height) {}

    bool has_sea() const { return sea > lowest_height; }
    double tile_size() const { return cell * tile_side; }
    /// Cubic metres.
    double unit() const { return cell * cell * cell / cell_units; }

    Height height_of(double y) const { return floor_to_grid(y / cell * cell_units + 0.5); }
    double metres(double height) const { return height * cell / cell_units; }
    std::int32_t column_at(double coordinate) const { return floor_to_grid(coordinate / cell); }
    TilePos tile_at(WorldPos point) const {
        return tile_of(column_at(point.x), column_at(point.z));
    }
    Rect columns_in(const Bounds& box) const {
        return {column_at(box.min.x), column_at(box.max.x) + 1, column_at(box.min.z),
                column_at(box.max.z) + 1};
    }
    Bounds bounds_of(TilePos tile, const Rect& columns, Height low, Height high) const {
        const double x = tile.x * tile_size(), z = tile.z * tile_size();
        return {{x + columns.x0 * cell, metres(low), z + columns.z0 * cell},
                {x + columns.x1 * cell, metres(high), z + columns.z1 * cell}};
    }
    /// Along the level, from a point to a square of so many tiles a side.
    double distance_to(TilePos first, WorldPos point, double tiles = 1) const {
        const auto gap = [&](double at, std::int32_t tile) {
            return std::max({tile * tile_size() - at, at - (tile + tiles) * tile_size(), 0.0});
        };
        return length({gap(point.x, first.x), 0, gap(point.z, first.z)});
    }

    friend bool operator==(const WaterGrid&, const WaterGrid&) = default;

    double cell = 0.5;
    Height sea = lowest_height;
};

}  // namespace karst::detail
