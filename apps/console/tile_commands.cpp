#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>

#include "console/command.hpp"

namespace karst::console {
namespace {

Fields tile_fields(const Tile& tile) {
    return {{"tile", std::int64_t{tile.id.value}},
            {"x", std::int64_t{tile.x}},
            {"z", std::int64_t{tile.z}}};
}

Result<Tile> square_in(const Arguments& arguments, std::size_t first) {
    for (const double square : arguments.numbers().subspan(first, 2)) {
        if (square == std::floor(square) && std::abs(square) < 1e9) continue;
        return Error{.message =
                         "X and Z count tiles; they must be whole numbers of up to 9 digits"};
    }
    return Tile{static_cast<std::int32_t>(arguments.number(first)),
                static_cast<std::int32_t>(arguments.number(first + 1))};
}

Result<TileId> tile_in(const Arguments& arguments) {
    const Result<int> number = arguments.count(1, std::numeric_limits<int>::max());
    if (!number) return number.error();
    return TileId{static_cast<std::uint32_t>(*number)};
}

Result<Fields> list_tiles(World& /*world*/, const Volume& volume, const Arguments& /*arguments*/) {
    Rows rows;
    for (const Tile& tile : volume.tiles()) rows.push_back(tile_fields(tile));
    return Fields{{"tiles", std::move(rows)}};
}

Result<Fields> tile_at(World& /*world*/, const Volume& volume, const Arguments& arguments) {
    const Result<Tile> tile = volume.tile_at(arguments.position(1));
    if (!tile) return tile.error();
    return tile_fields(*tile);
}

Result<Fields> add_tile(World& world, const Volume& volume, const Arguments& arguments) {
    const Result<Tile> square = square_in(arguments, 1);
    EditResult amounts;
    const Result<TileId> id =
        square ? world.add_tile(volume.id(), square->x, square->z, &amounts) : square.error();
    if (!id) return id.error();
    Fields fields = tile_fields({square->x, square->z, *id});
    std::ranges::move(*edit_fields(amounts), std::back_inserter(fields));
    return fields;
}

Result<Fields> remove_tile(World& world, const Volume& volume, const Arguments& arguments) {
    const Result<TileId> id = tile_in(arguments);
    EditResult amounts;
    const Result<> removed = id ? world.remove_tile(volume.id(), *id, &amounts) : id.error();
    return removed ? edit_fields(amounts) : removed.error();
}

Result<Fields> move_tile(World& world, const Volume& volume, const Arguments& arguments) {
    const Result<TileId> id = tile_in(arguments);
    const Result<Tile> square = id ? square_in(arguments, 2) : id.error();
    EditResult amounts;
    const Result<> moved =
        square ? world.move_tile(volume.id(), *id, square->x, square->z, &amounts) : square.error();
    return moved ? edit_fields(amounts) : moved.error();
}

Result<Fields> generate_tile(World& world, const Volume& volume, const Arguments& arguments) {
    const Result<TileId> id = tile_in(arguments);
    if (!id) return id.error();
    return edit_fields(world.generate_tile(volume.id(), *id, arguments.text(2),
                                           arguments.has(3) ? arguments.text(3) : ""));
}

/// For a command whose first argument names a volume.
template <auto Run>
Result<Fields> on_volume(game::Session& session, const Arguments& arguments) {
    const Result<Volume> volume = find_volume(session.world(), arguments.text(0));
    return volume ? Run(session.world(), *volume, arguments) : volume.error();
}

}  // namespace

std::vector<Command> tile_commands() {
    return {
        {"tiles VOLUME", "List a terrain's tiles", Needs::nothing, on_volume<list_tiles>},
        {"tile-at VOLUME X Y Z", "Tell the square there, and its tile or 0", Needs::nothing,
         on_volume<tile_at>},
        {"add-tile VOLUME X Z", "Add a tile on that square", Needs::authority, on_volume<add_tile>},
        {"remove-tile VOLUME TILE", "Take a tile away", Needs::authority, on_volume<remove_tile>},
        {"move-tile VOLUME TILE X Z", "Move a tile and its edits", Needs::authority,
         on_volume<move_tile>},
        {"generate-tile VOLUME TILE GENERATOR [TEXT]", "Fill a tile with a generator's ground",
         Needs::authority, on_volume<generate_tile>},
    };
}

}  // namespace karst::console
