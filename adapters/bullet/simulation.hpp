#pragma once

#include <karst/bullet.hpp>
#include <map>

#include "ground_contacts.hpp"
#include "rigid_body.hpp"
#include "static_mesh.hpp"

namespace karst::bullet {

/// What Bullet's world is made of, which must be there before it and after it.
struct BulletParts {
    BulletParts();

    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    GroundContacts ground_contacts{dispatcher};
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    std::map<PieceId, StaticMesh> pieces;
    std::optional<StaticMesh> own_ground;
    std::map<VolumeId, RigidBody> rocks;
};

/// Bullet's world, with the rules for Karst's ground and bodies.
class Simulation : public BulletParts, public btDiscreteDynamicsWorld, btOverlapFilterCallback {
public:
    explicit Simulation(const BulletDef& def);

    // Each of these wakes all that touches it.
    void enter(StaticMesh& ground, std::uint32_t layer);
    void enter(RigidBody& rock, const BodyState& state);
    void leave(btCollisionObject& object);
    void move(StaticMesh& ground, const Transform& transform);
    void move(RigidBody& rock, const BodyState& state);

private:
    bool needBroadphaseCollision(btBroadphaseProxy* first,
                                 btBroadphaseProxy* second) const override;
    void internalSingleStepSimulation(btScalar seconds) override;
    void wake_around(const btCollisionObject& object);
    void stop_at_bodies(RigidBody& rock, const btVector3& core_before, double seconds);
    void keep_out_of_ground(RigidBody& rock, const btVector3& core_before);

    BulletDef def_;
};

}  // namespace karst::bullet
