#pragma once

#include <array>
#include <cmath>
#include <compare>
#include <karst/navigation.hpp>
#include <memory>
#include <optional>
#include <vector>

#include "game_geometry.hpp"

namespace karst::recast {

/// Detour's links within a tile have 15 bits.
inline constexpr int max_tile_polygons = (1 << 15) - 1;

struct TilePos {
    int x = 0, z = 0;
    friend auto operator<=>(const TilePos&, const TilePos&) = default;
};

/// The squares and cells of a mesh. Tiles count from the world's origin; Recast's floats count
/// from the corner of tile `home`, at the height `level`.
struct Grid {
    Agent agent;
    double cell_size = 0;
    int tile_cells = 0;
    TilePos home = {};
    double level = 0;

    double cell_height() const { return cell_size / 2; }
    double tile_size() const { return cell_size * tile_cells; }
    int radius_cells() const { return static_cast<int>(std::ceil(agent.radius / cell_size)); }
    /// How far a tile looks into its neighbours.
    int border_cells() const { return radius_cells() + 3; }

    TilePos tile_at(WorldPos point) const {
        return {static_cast<int>(std::floor(point.x / tile_size())),
                static_cast<int>(std::floor(point.z / tile_size()))};
    }
    WorldPos corner(TilePos tile, double y) const {
        return {tile.x * tile_size(), y, tile.z * tile_size()};
    }
    /// All that bears on a tile's floors between two heights.
    Bounds region(TilePos tile, double bottom, double top) const {
        const Vec3 border = Vec3{1, 0, 1} * (border_cells() * cell_size);
        return {corner(tile, bottom) - border,
                corner({tile.x + 1, tile.z + 1}, top + agent.height) + border};
    }

    WorldPos origin() const { return corner(home, level); }
    std::array<float, 3> to_floats(WorldPos point) const {
        const Vec3 at = point - origin();
        return {static_cast<float>(at.x), static_cast<float>(at.y), static_cast<float>(at.z)};
    }
    WorldPos to_world(const float* at) const { return origin() + Vec3{at[0], at[1], at[2]}; }
};

/// All that a worker needs.
struct TileInput {
    Grid grid;
    TilePos tile;
    Bounds region;
    std::vector<Piece> rock;
    std::shared_ptr<const GameGeometry> ground;
    std::vector<Box> patches;
    std::vector<PlantCollider> plants = {};
    Snapshot water = {};  ///< That `rock` was meshed from.
};

/// In Detour's format. Empty: nothing is walkable.
using TileData = std::vector<unsigned char>;

/// None if the tile is more than Recast or Detour can hold.
std::optional<TileData> build_tile(const TileInput& input);

}  // namespace karst::recast
