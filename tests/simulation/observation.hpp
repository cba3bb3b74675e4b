#pragma once

#include <map>
#include <string>
#include <vector>

#include "simulation/game.hpp"

namespace karst::simulation {

/// What is true of each subject, in words: "volume land" -> "12 chunks, ...".
using Facts = std::map<std::string, std::string>;
/// Voxels by material.
using Count = std::map<std::string, std::int64_t>;

struct PlayerSeen {
    AuthorId author;
    double supply = 0;
    double depth = 0;  ///< Metres by which the body is in rock that does not move.
    WorldPos place;
};

/// The whole of a world, unloaded volumes and interiors too.
struct Observation {
    Facts ground;     ///< Volumes, with their tiles and plants, and the game's data.
    Facts fragments;  ///< Those that are to be saved.
    Facts motion;     ///< Of those, and of objects.
    Facts unsaved;    ///< What ends with the program: history, debris and smoke.
    Facts revisions;  ///< By volume. It changes whenever the volume does.

    std::map<std::string, Count> counts;  ///< By volume.
    std::int64_t loose_voxels = 0;        ///< In real fragments.
    std::int64_t guarded_voxels = 0;      ///< In the guarded box.
    std::map<std::string, PlayerSeen> players;
    std::vector<WorldPos> targets;  ///< Places that are worth an edit.

    static auto fields(auto& it) {
        return std::tie(it.ground, it.fragments, it.motion, it.unsaved, it.revisions, it.counts,
                        it.loose_voxels, it.guarded_voxels, it.players, it.targets);
    }
};

// Both look in a fork with sound storage, so the game's caches stay as cold as they were.

/// The game's data is as it will be once the game has paid for all that has happened.
/// A volume whose revision is as in `last` is not read again.
Observation observe(Game& game, const Observation& last);
/// What a start would find if the program died now.
Observation observe_after_crash(Game& game);

/// A line for each subject that differs; empty if none does.
std::string differences(const Facts& expected, const Facts& found);

}  // namespace karst::simulation
