#pragma once

#include <chrono>
#include <karst/bullet.hpp>
#include <map>

#include "contact_reports.hpp"
#include "pair_contacts.hpp"
#include "pinched_bodies.hpp"
#include "rigid_body.hpp"
#include "static_mesh.hpp"

namespace karst::bullet {

/// What Bullet's world is made of, which must be there before it and after it.
struct BulletParts {
    BulletParts();

    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    PairContacts pair_contacts{dispatcher, configuration};
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    std::map<PieceId, StaticMesh> pieces;
    std::optional<StaticMesh> own_ground;
    std::map<VolumeId, std::shared_ptr<RigidBody>> rocks;  ///< The game may share them.
};

/// Bullet's world, with the rules for Karst's ground and bodies.
class Simulation : public BulletParts, public btDiscreteDynamicsWorld, btOverlapFilterCallback {
public:
    explicit Simulation(const BulletDef& def);

    const BulletDef& def() const { return def_; }
    /// Says whether it has made any step.
    bool advance(double seconds);
    const std::vector<Impact>& impacts() const { return impact_log_.impacts(); }
    std::vector<Contact> contacts_of(VolumeId body);

    // Each of these wakes all that touches it.
    void enter(StaticMesh& ground, std::uint32_t layer);
    void enter(RigidBody& rock, const BodyState& state);
    void leave(btCollisionObject& object);
    void move(StaticMesh& ground, const Transform& transform);
    void move(RigidBody& rock, const BodyState& state);
    /// Its joints stay where they are on its rock.
    void reshape(RigidBody& rock, const Body& body, const BodyState& state);
    /// Its joints leave the world with it.
    void retire(RigidBody& rock);

private:
    bool needBroadphaseCollision(btBroadphaseProxy* first,
                                 btBroadphaseProxy* second) const override;
    void internalSingleStepSimulation(btScalar seconds) override;
    void solveConstraints(btContactSolverInfo& info) override;
    void wake_around(const btCollisionObject& object);
    static void stop_at(btCollisionObject& other, RigidBody& rock, const btVector3& core_before,
                        double seconds);
    static void keep_out_of(const StaticMesh& ground, RigidBody& rock,
                            const btVector3& core_before);

    BulletDef def_;
    PinchedBodies pinched_;
    ImpactLog impact_log_;
    /// Listed when they are first asked for after a step.
    std::optional<std::map<VolumeId, std::vector<Contact>>> contacts_;
    /// When the first step of this `advance` began.
    std::optional<std::chrono::steady_clock::time_point> began_;
};

}  // namespace karst::bullet
