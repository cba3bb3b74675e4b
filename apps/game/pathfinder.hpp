#pragma once

#include <karst/navigation.hpp>
#include <optional>

#include "game/walkable_ground.hpp"

namespace karst::game {

/// A session's navigation mesh for Walkers. It costs nothing until it is first needed.
class Pathfinder {
public:
    /// Of the world's own workers.
    explicit Pathfinder(int threads) : threads_(threads) {}

    /// Null until `open` has made it.
    const Navigation* navigation() const { return navigation_ ? &*navigation_ : nullptr; }
    Result<Navigation*> open(const WalkableGround& land);

    /// After each update of the world.
    void update(const World& world);
    void finish(const World& world);
    Result<Path> search(const WalkableGround& land, WorldPos from, WorldPos to, double max_detour);
    /// It takes one thread, and leaves the rest to the players.
    static Task<Path> search_task(const WalkableGround& land, WorldPos from, WorldPos to,
                                  double max_detour);

private:
    int threads_;
    std::optional<Navigation> navigation_;
};

}  // namespace karst::game
