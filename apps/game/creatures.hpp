#pragma once

#include <karst/navigation.hpp>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "game/creature_mark.hpp"

namespace karst::game {

/// Walkers that follow the nearest player they can sense, or go to where they last sensed one.
class Creatures {
public:
    static constexpr std::size_t max_count = 256;

    bool empty() const { return creatures_.empty(); }
    /// It stands on the ground under `feet`, if there is any.
    Result<OtherPlayer> add(const WalkableGround& land, WorldPos feet);
    /// Adds those of `saved`, which is from `to_text`, and then those of the scene that it lacks.
    /// One that came from a scene is left out if the scene no longer has it.
    Result<> populate(const WalkableGround& land, std::string_view saved,
                      std::span<const WorldPos> scene);
    /// A line for each: where it stands and, if it is the scene's, where that puts it.
    std::string to_text() const;
    /// Whether one has come, gone or moved since the last call.
    bool take_change() { return std::exchange(has_changed_, false); }

    /// It tells the navigation where to keep its mesh.
    void step(World& world, const WalkableGround& land, Navigation& navigation,
              std::span<const OtherPlayer> players, double seconds);

    std::vector<OtherPlayer> figures() const;
    std::vector<Capsule> bodies() const;

private:
    struct Creature {
        Walker walker;
        std::vector<WorldPos> route;  ///< The next point is the last.
        std::optional<WorldPos> quarry;
        double until_plan = 0, until_forgotten = 0;
        bool is_stuck = false;
        std::optional<WorldPos> origin;  ///< In the scene.

        void sense(const Smoke& smoke, std::span<const OtherPlayer> players, double seconds);
        void plan(const Navigation& navigation, WorldPos goal);
        void walk(const WalkableGround& land, double seconds);
    };

    OtherPlayer figure(std::size_t index) const;

    std::vector<Creature> creatures_;
    bool has_changed_ = false;
};

}  // namespace karst::game
