#pragma once

#include <karst/scene.hpp>
#include <vector>

#include "game/walkable_ground.hpp"

namespace karst::game {

using karst::Act;

/// The rubble that a grenade leaves, and by default the command `explode`.
inline constexpr int rubble_lumps = 12;

/// A grenade of either kind, in flight or lying.
struct Projectile {
    Act kind;
    WorldPos position;
};

/// The aim at unit length.
Result<Vec3> checked_aim(Vec3 aim);

/// What players throw, shoot and drop, on the authority.
class Throwables {
public:
    static constexpr std::size_t max_projectiles = 256;
    /// Past so many the oldest goes.
    static constexpr std::size_t max_boulders = 16;

    /// The land is of that world. `suffix` ends the names of its boulders.
    Throwables(World& world, const WalkableGround& land, const Scene& scene, std::string suffix)
        : world_(world),
          land_(land),
          smoke_(scene.smoke),
          allowed_(scene.acts),
          suffix_(std::move(suffix)) {}

    /// By the player's rules a boulder is a build, and a grenade a dig.
    Result<> act(Digger& player, WorldPos eye, Act kind, Vec3 aim);
    void step(double seconds);

    std::vector<Projectile> projectiles() const;
    const SmokeDef& smoke() const { return smoke_; }

private:
    struct Grenade {
        Projectile body;
        Vec3 velocity;
        AuthorId thrower;
        double fuse = 0;
        Sphere reach;  ///< Within which it may dig.
    };

    Result<> shoot(WorldPos eye, Vec3 direction);
    Result<> drop_boulder(Digger& player, WorldPos eye, Vec3 direction);
    void fly(Grenade& grenade, double seconds) const;
    void set_off(const Grenade& grenade);

    World& world_;
    WalkableGround land_;
    SmokeDef smoke_;
    std::vector<Act> allowed_;
    std::string suffix_;
    std::vector<Grenade> grenades_;
};

}  // namespace karst::game
