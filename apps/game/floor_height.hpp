#pragma once

#include <optional>

#include "game/walkable_ground.hpp"

// How a character's body meets the rock. It feels its way with rays, which tell floor, walls and
// ceiling apart where an overlap gives only the deepest of them.
namespace karst::game {

inline constexpr double body_radius = 0.35;
inline constexpr double body_height = 1.8;
inline constexpr double eye_height = 1.62;
/// Rock below the knee is a step, and above it a wall. With the radius this sets the steepest
/// slope that can be walked up: 57°.
inline constexpr double knee_height = 0.55;

constexpr WorldPos above(WorldPos feet, double height) { return feet + Vec3{.y = height}; }
constexpr WorldPos feet_of(const Capsule& body) { return above(body.from, -body.radius); }

/// The height at which the feet would rest, if that is from the knee down to `depth` below them.
std::optional<double> floor_height(const WalkableGround& land, WorldPos feet, double depth);

/// The free space over the head, up to `limit`. Negative if the body does not fit.
double headroom(const WalkableGround& land, WorldPos feet, double limit);

/// The level move that frees the body from the wall that it is deepest in; zero if it is in none.
Vec3 wall_push(const WalkableGround& land, WorldPos feet);

/// Where the feet land on top of a blocky volume's cube, of up to a metre, that stands as a wall
/// ahead of them. None if there is no such cube, or no room on it.
std::optional<WorldPos> place_on_cube(const WalkableGround& land, WorldPos feet, Vec3 ahead);

/// `feet` itself, or if rock is in the way there, a place near it where the body fits.
WorldPos free_place(const WalkableGround& land, WorldPos feet);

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
