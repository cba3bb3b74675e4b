#include "editor/tile_cutting.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>

namespace karst::editor {
namespace {

/// In voxels. The middle tile lies on the terrain's centre, so both counts are odd.
struct TileGrid {
    double side = 0;
    int reach_x = 0, reach_z = 0;

    double width() const { return side * (2 * reach_x + 1); }
    double length() const { return side * (2 * reach_z + 1); }
};

/// The one that reaches least past the terrain, of those whose tiles have a handy size.
std::optional<TileGrid> grid_for(double width, double length) {
    constexpr double most_in_a_row = 63, handy = 256;
    const double longest = std::max(width, length);
    const double least = std::max({8.0, std::min(longest, handy / 2), longest / most_in_a_row});
    const auto cost = [&](const TileGrid& grid) {
        return std::pair(grid.width() * grid.length(), std::abs(grid.side - handy));
    };
    std::optional<TileGrid> best;
    for (int side = 2 * static_cast<int>(std::ceil(std::min(least, 4096.0) / 2));
         side <= std::min(2.5 * least, 2048.0); side += 2) {
        const auto reach = [&](double voxels) {
            return static_cast<int>(std::ceil((voxels / side - 1) / 2));
        };
        const TileGrid grid{static_cast<double>(side), reach(width), reach(length)};
        // One voxel too many for a row would leave the tile at its other end with none.
        if (grid.width() - width == 2 * side - 1 || grid.length() - length == 2 * side - 1)
            continue;
        if (!best || cost(grid) < cost(*best)) best = grid;
    }
    return best;
}

double voxels_in(double metres, const VolumeDef& def) {
    return std::floor(metres / def.voxel_size + 0.5);
}

}  // namespace

Literal tile_list(std::span<const Tile> tiles) {
    std::string text = "[\n";
    for (const Tile& tile : tiles)
        text += fmt::format("    {{ x = {}, z = {} }},\n", tile.x, tile.z);
    return {text + ']'};
}

Result<> cut_into_tiles(Level& level, const SceneItem& terrain) {
    const VolumeDef& def = terrain.def;
    const auto* base = std::get_if<Terrain>(&def.base);
    if (base == nullptr || base->tiling)
        return Error{.message = terrain.name + " is not a terrain of one piece"};
    const double width = voxels_in(def.size.x, def);
    const double length = voxels_in(def.size.z, def);
    const std::optional<TileGrid> grid =
        base->endless ? TileGrid{2048, 7, 7} : grid_for(width, length);
    if (!grid)
        return Error{ErrorCode::too_large,
                     terrain.name + " is too long to cut: 63 tiles in a row hold 129,024 voxels"};
    std::vector<Tile> tiles;
    for (int x = -grid->reach_x; x <= grid->reach_x; ++x) {
        for (int z = -grid->reach_z; z <= grid->reach_z; ++z) tiles.push_back({x, z});
    }
    Keys keys = {{"size", grid->side * def.voxel_size},
                 {"bottom", -def.size.y / 2},
                 {"top", def.size.y / 2}};
    if (!base->endless && (grid->width() != width || grid->length() != length))
        keys.emplace_back("trimmed", true);
    keys.emplace_back("tiles", tile_list(tiles));
    return level.change("Cut " + terrain.name + " into tiles", [&](Document& text) {
        Result<> done = text.erase(terrain.place, "endless");
        // A preset is scaled to the size, up to a width that this is past.
        if (done && base->endless)
            done = text.set(terrain.place, "size", Vec3{16384, def.size.y, 16384});
        return done ? text.set(terrain.place, "tiling", table_of(keys)) : done;
    });
}

bool is_past_trim(const SceneItem& terrain, const Tile& square) {
    const VolumeDef& def = terrain.def;
    const auto* base = std::get_if<Terrain>(&def.base);
    if (base == nullptr || !base->tiling || !base->tiling->trimmed) return false;
    const auto is_past = [&](int index, double metres) {
        const double half = voxels_in(metres, def) / 2;
        return (std::abs(index) - 0.5) * voxels_in(base->tiling->size, def) >=
               (index < 0 ? std::floor(half) : half);
    };
    return is_past(square.x, def.size.x) || is_past(square.z, def.size.z);
}

Result<> grow_past_trim(Level& level, const SceneItem& terrain, std::optional<Tile> square) {
    const std::optional<Volume> volume = level.world().volume(terrain.name);
    if (!volume) return Error{ErrorCode::not_found, "the scene has no volume " + terrain.name};
    std::vector<Tile> tiles(volume->tiles().begin(), volume->tiles().end());
    if (square) tiles.push_back(*square);
    std::ranges::sort(tiles, {}, [](const Tile& tile) { return std::pair(tile.x, tile.z); });
    Place tiling = terrain.place;
    tiling.push_back({"tiling"});
    return level.change(
        square ? fmt::format("Add tile {}, {}", square->x, square->z) : "Fill the outer tiles",
        [&](Document& text) {
            const Result<> erased = text.erase(tiling, "trimmed");
            return erased ? text.set(tiling, "tiles", tile_list(tiles)) : erased;
        });
}

}  // namespace karst::editor
