#pragma once

#include <optional>

#include "game/walkable_ground.hpp"

// Where characters are put when they come into the world.
namespace karst::game {

/// Where a body let go at `feet` comes to stand. None if there is no ground under it.
std::optional<WorldPos> standing_place(const WalkableGround& land, WorldPos feet);

/// Where one who comes back stands, if they had that body: there, or out of any rock that has come
/// since. None if they had none, or there is no ground under it any more.
std::optional<WorldPos> returning_place(const WalkableGround& land,
                                        const std::optional<Capsule>& body);

/// Where a player starts: on the ground under `spawn`, or else in the middle of the first volume.
WorldPos starting_place(const WalkableGround& land, std::optional<WorldPos> spawn);
/// Where the search for that begins. It reads no ground.
WorldPos spawn_point(const WalkableGround& land, std::optional<WorldPos> spawn);

}  // namespace karst::game
