#pragma once

#include <karst/world.hpp>

// A tick must not wait for the storage, so what moves in it asks these first, and else stands still
// while a worker reads.
namespace karst::game {

/// Whether the ground within so many metres of a point is in memory.
bool is_loaded(World& world, WorldPos point, double radius);
/// The same of all that one step of a walker there can meet.
bool can_walk(World& world, WorldPos feet);
/// The same of all that the search for a place to stand, from a point downward, mostly does.
bool can_land(World& world, WorldPos from);

}  // namespace karst::game
