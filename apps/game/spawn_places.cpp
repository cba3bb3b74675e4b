#include "game/spawn_places.hpp"

#include "game/walker.hpp"

namespace karst::game {

std::optional<WorldPos> standing_place(const WalkableGround& land, WorldPos feet) {
    const auto place = Mover(feet, player_body).standing_place(land.rock(), feet, land.obstacles());
    return place ? *place : std::nullopt;
}

std::optional<WorldPos> returning_place(const WalkableGround& land,
                                        const std::optional<Capsule>& body) {
    const std::optional<WorldPos> place =
        body ? standing_place(land, feet_of(*body)) : std::nullopt;
    return place && !land.is_under_all(*place) ? place : std::nullopt;
}

WorldPos spawn_point(const WalkableGround& land, std::optional<WorldPos> spawn) {
    const std::vector<Volume> volumes = land.world().volumes();
    if (!spawn && !volumes.empty()) {
        const WorldPos centre = volumes.front().transform().position;
        spawn = WorldPos{centre.x, volumes.front().bounds().max.y, centre.z};
    }
    return spawn.value_or(WorldPos{});
}

WorldPos starting_place(const WalkableGround& land, std::optional<WorldPos> spawn) {
    const WorldPos place = spawn_point(land, spawn);
    return standing_place(land, place).value_or(place);
}

}  // namespace karst::game
