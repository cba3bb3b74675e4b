#pragma once

#include <map>
#include <string>
#include <vector>

#include "simulation/game.hpp"

namespace karst::simulation {

/// Voxels by material.
using Count = std::map<std::string, std::int64_t>;

struct PlayerSeen {
    double supply = 0;
    double depth = 0;  ///< Metres by which the body is in rock that does not move.
    WorldPos place;
};

/// The whole of a world, unloaded volumes and interiors too.
struct Observation {
    Facts ground;     ///< Volumes with their tiles and plants, regions, and the game's data.
    Facts fragments;  ///< Those that are to be saved.
    Facts rights;     ///< The supply and the rules of each player who has any of their own.
    Facts authors;    ///< Of all who have ever joined.
    Facts motion;     ///< Of fragments, objects and players.
    Facts unsaved;    ///< What ends with the program: history, debris and smoke.
    Facts revisions;  ///< By volume. It changes whenever the volume does.
    Facts places;     ///< Of the loaded volumes that are one ground, whose counts depend on them.

    WaterTotals water;
    std::map<std::string, Count> counts;        ///< By volume, of those loaded and of interiors.
    std::int64_t loose_voxels = 0;              ///< In real fragments but rubble.
    std::map<std::uint32_t, double> rubble;     ///< Cubic metres, by id.
    std::map<std::string, Count> boxes;         ///< In the guarded box and each region, by name.
    std::map<std::string, PlayerSeen> players;  ///< Who are in the world.
    std::vector<WorldPos> targets;              ///< Places that are worth an edit.

    static auto fields(auto& it) {
        return std::tie(it.ground, it.fragments, it.rights, it.authors, it.motion, it.unsaved,
                        it.revisions, it.places, it.counts, it.loose_voxels, it.rubble, it.boxes,
                        it.players, it.targets, it.water);
    }
};

// Both look in a fork with sound storage, so the game's caches stay as cold as they were.

/// The game's data is as it will be once the game has paid for all that has happened.
/// A volume whose revision is as in `last` is not read again.
Observation observe(Game& game, const Observation& last);
/// What a start would find if the program died now.
Observation observe_after_crash(Game& game);

/// The volumes that another shard's world has loaded, and the game's data.
Observation observe_other(const World& world);

/// The volumes that are one ground.
std::vector<Volume> ground_of(const World& world);

std::string owner_of(const std::string& subject);
/// The ground and the fragments of those owners, whether they are loaded or not.
Facts facts_about(const Observation& seen, const std::set<std::string>& owners);

/// A line for each subject that differs; empty if none does.
std::string differences(const Facts& expected, const Facts& found);

}  // namespace karst::simulation
