#pragma once

#include <karst/world.hpp>

namespace karst::game {

struct WalkInput {
    Vec3 velocity = {};  ///< Wanted, in metres a second; only X and Z count.
    bool jump = false;
};

/// A character on foot. It collides with the voxels themselves, so it needs no mesh.
class Walker {
public:
    explicit Walker(WorldPos feet) : feet_(feet) {}

    void step(const World& world, const WalkInput& input, double seconds);

    WorldPos feet() const { return feet_; }
    WorldPos eye() const;
    Capsule body() const;
    bool on_ground() const { return on_ground_; }

private:
    WorldPos feet_;
    double fall_speed_ = 0;
    bool on_ground_ = false;
};

}  // namespace karst::game
