#pragma once

#include <karst/bullet.hpp>
#include <map>

#include "ground.hpp"
#include "ground_contacts.hpp"
#include "rock.hpp"

namespace karst::bullet {

/// What Bullet's world is made of, which must be there before it and after it.
struct Machinery {
    Machinery();

    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    GroundContacts ground_contacts{dispatcher};
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    std::map<PieceId, Ground> pieces;
    std::optional<Ground> own_ground;
    std::map<VolumeId, Rock> rocks;
};

/// Bullet's world, with the rules for Karst's ground and bodies.
class Simulation : public Machinery, public btDiscreteDynamicsWorld, btOverlapFilterCallback {
public:
    explicit Simulation(const BulletDef& def);

    // Each of these wakes all that touches it.
    void enter(Ground& ground, std::uint32_t layer);
    void enter(Rock& rock, const BodyState& state);
    void leave(btCollisionObject& object);
    void move(Ground& ground, const Transform& transform);
    void move(Rock& rock, const BodyState& state);

private:
    bool needBroadphaseCollision(btBroadphaseProxy* first,
                                 btBroadphaseProxy* second) const override;
    void internalSingleStepSimulation(btScalar seconds) override;
    void wake_around(const btCollisionObject& object);
    void stop_at_bodies(Rock& rock, const btVector3& core_before, double seconds);
    void keep_out_of_ground(Rock& rock, const btVector3& core_before);

    BulletDef def_;
};

}  // namespace karst::bullet
