#pragma once

#include <karst/mover.hpp>

#include "game/walkable_ground.hpp"

namespace karst::game {

/// Players and creatures all have it.
inline constexpr MoverDef player_body{};

constexpr WorldPos feet_of(const Capsule& body) { return body.from - Vec3{.y = body.radius}; }

/// A Mover that has a home to come back to when it falls off the world. With no ground under that
/// place, it hangs there until it is told to move.
class Walker : public Mover {
public:
    explicit Walker(WorldPos home) : Mover(home, player_body), home_(home) {}

    /// Whether it falls faster than from a jump, and so may be falling off the world.
    bool is_plunging() const { return state().fall_speed > 12; }
    /// Where the ground cannot be read, it stays as it is.
    void walk(const WalkableGround& land, const MoverInput& input, double seconds);

private:
    WorldPos home_;
};

}  // namespace karst::game
