#pragma once

#include <btBulletDynamicsCommon.h>
#include <karst/bullet.hpp>

#include "support/worlds.hpp"

namespace karst::test {

inline constexpr double frame = 1.0 / 60;

/// An object that stands on y = 0, held by its bottom.
inline VolumeDef pillar(WorldPos foot = {}, Vec3 size = {1, 4, 1}) {
    return {.name = "pillar",
            .base = Block{},
            .position = foot + Vec3{.y = size.y / 2},
            .size = size,
            .voxel_size = 0.125,
            .fill = "gold",
            .object = Object{}};
}

/// Takes a level slice out of a pillar.
inline EditResult cut(World& world, WorldPos centre, Vec3 size = {1.6, 0.5, 1.6}) {
    return must(world.edit(Dig{{Box{centre, size}}}));
}

/// A world whose bodies Bullet moves.
struct Yard {
    explicit Yard(const Layout& layout, WorldOptions options = {},
                  const BulletDef& def = {.budget = MeshBudget::unlimited})
        : physics(def), world(must(World::create(layout, with(physics, std::move(options))))) {}

    /// So that what an update does is the same on any machine.
    static WorldOptions with(Physics& physics, WorldOptions options = {}) {
        options.physics = &physics;
        options.visuals = false;
        options.mesh_budget = {MeshBudget::unlimited, MeshBudget::unlimited, MeshBudget::unlimited};
        return options;
    }

    void play(double seconds) {
        for (int i = 0; i < seconds * 60; ++i) world.update(frame);
    }

    testing::AssertionResult settles() {
        for (int second = 0; second < 20; ++second) {
            play(1);
            if (std::ranges::all_of(world.fragments(), &Fragment::is_resting))
                return testing::AssertionSuccess();
        }
        return testing::AssertionFailure() << "a fragment still moves after 20 s";
    }

    Fragment only_fragment() const {
        const std::vector<Fragment> all = world.fragments();
        if (all.size() != 1) throw std::runtime_error(std::to_string(all.size()) + " fragments");
        return all[0];
    }

    BulletPhysics physics;
    World world;
};

/// A body of the game's own.
struct Ball {
    Ball(BulletPhysics& physics, WorldPos at, double mass = 1, int layer = 1)
        : dynamics(physics.dynamics()),
          rigid(mass, nullptr, &shape, btVector3(0.1, 0.1, 0.1) * mass) {
        rigid.translate({at.x, at.y, at.z});
        dynamics.addRigidBody(&rigid, layer, btBroadphaseProxy::AllFilter);
    }
    Ball(const Ball&) = delete;
    Ball& operator=(const Ball&) = delete;
    ~Ball() { dynamics.removeRigidBody(&rigid); }

    WorldPos centre() const {
        const btVector3& at = rigid.getCenterOfMassPosition();
        return {at.x(), at.y(), at.z()};
    }

    btDiscreteDynamicsWorld& dynamics;
    btSphereShape shape{0.5};
    btRigidBody rigid;
};

}  // namespace karst::test
