#pragma once

#include "game/walkable_ground.hpp"

namespace karst::game {

struct WalkInput {
    Vec3 velocity = {};  ///< Wanted, in metres a second; only X and Z count.
    bool jump = false;
};

/// A character on foot. It collides with the voxels themselves, so it needs no mesh.
class Walker {
public:
    static constexpr double max_speed = 12;       ///< Metres a second, level.
    static constexpr double max_fall_speed = 50;  ///< Metres a second.

    struct State {
        WorldPos feet;
        double fall_speed = 0;
        bool on_ground = false;
        friend bool operator==(const State&, const State&) = default;
    };

    /// It comes back to `feet` when it falls off the world. With no ground under that place, it
    /// hangs there until it is told to move.
    explicit Walker(WorldPos feet) : feet_(feet), home_(feet) {}

    void step(const WalkableGround& land, const WalkInput& input, double seconds);
    /// Puts it somewhere else at once, at rest.
    void move_to(WorldPos feet);

    State state() const { return {feet_, fall_speed_, on_ground_}; }
    void set_state(const State& state);

    WorldPos feet() const { return feet_; }
    WorldPos eye() const;
    Capsule body() const;
    bool on_ground() const { return on_ground_; }

private:
    void advance(const WalkableGround& land, const WalkInput& input, double seconds);
    void stride(const WalkableGround& land, Vec3 offset);
    void fall(const WalkableGround& land, double seconds);

    WorldPos feet_, home_;
    double fall_speed_ = 0;
    bool on_ground_ = false;
};

}  // namespace karst::game
