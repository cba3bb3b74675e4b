#include "simulation.hpp"

#include "joints.hpp"

namespace karst::bullet {
namespace {

constexpr double step_seconds = 1.0 / 60;
constexpr int most_steps = 15;
constexpr double max_spin = 30;       ///< Radians a second.
constexpr double least_leap = 0.002;  ///< Metres in a step. Contacts hold a slower body.

/// Its pools are otherwise megabytes, and past them it allocates.
btDefaultCollisionConstructionInfo small_pools() {
    btDefaultCollisionConstructionInfo info;
    info.m_defaultMaxPersistentManifoldPoolSize = 256;
    info.m_defaultMaxCollisionAlgorithmPoolSize = 1024;
    return info;
}

template <class Visit>
void for_each_in(btBroadphaseInterface& broadphase, const Extent& box, const Visit& visit) {
    struct Visitor final : btBroadphaseAabbCallback {
        explicit Visitor(const Visit& to_call) : call(to_call) {}
        bool process(const btBroadphaseProxy* proxy) override {
            call(*proxy);
            return true;
        }
        const Visit& call;
    } visitor(visit);
    broadphase.aabbTest(box.min, box.max, visitor);
}

bool may_collide(const btBroadphaseProxy& first, const btBroadphaseProxy& second) {
    if ((first.m_collisionFilterGroup & second.m_collisionFilterMask) == 0 ||
        (second.m_collisionFilterGroup & first.m_collisionFilterMask) == 0) {
        return false;
    }
    const btCollisionObject &a = object_of(first), &b = object_of(second);
    const auto is_firm = [](const btCollisionObject& object) {
        return object.isStaticObject() && !object.isKinematicObject() && !is_volume(object);
    };
    // A held body keeps its pairs, which then need no search when it is released.
    if (is_firm(a) && is_firm(b) && a.hasContactResponse() && b.hasContactResponse()) return false;
    return (!has_role(a, Role::debris) || is_firm(b)) && (!has_role(b, Role::debris) || is_firm(a));
}

btVector3 at_most(const btVector3& vector, double limit) {
    return vector.length() > limit ? vector.normalized() * limit : vector;
}

}  // namespace

BulletParts::BulletParts() : configuration(small_pools()) {}

Simulation::Simulation(const BulletDef& def)
    : btDiscreteDynamicsWorld(&dispatcher, &broadphase, &solver, &configuration), def_(def) {
    m_gravity = to_bullet(def.gravity);
    setForceUpdateAllAabbs(false);
    getPairCache()->setOverlapFilterCallback(this);
}

bool Simulation::advance(double seconds) {
    impact_log_.clear();
    began_.reset();
    const double span = std::min(seconds, most_steps * step_seconds);
    return span > 0 && stepSimulation(span, most_steps + 1, step_seconds) > 0;
}

std::vector<Contact> Simulation::contacts_of(VolumeId body) {
    if (!contacts_) contacts_ = list_contacts(dispatcher, step_seconds);
    const auto found = contacts_->find(body);
    return found != contacts_->end() ? found->second : std::vector<Contact>();
}

void Simulation::enter(StaticMesh& ground, std::uint32_t layer) {
    addCollisionObject(&ground.object(), static_cast<int>(layer), btBroadphaseProxy::AllFilter);
    wake_around(ground.object());
}

void Simulation::enter(RigidBody& rock, const BodyState& state) {
    // Bullet moves only what had a mass when it was added.
    rock.set_state({state.id, state.transform});
    addRigidBody(&rock, static_cast<int>(rock.layer()), static_cast<int>(def_.body_mask));
    rock.set_state(state);
    if (state.mode == BodyState::Mode::moving) wake_around(rock);
}

void Simulation::leave(btCollisionObject& object) {
    wake_around(object);
    removeCollisionObject(&object);
}

void Simulation::move(StaticMesh& ground, const Transform& transform) {
    wake_around(ground.object());
    ground.object().setWorldTransform(to_bullet(transform));
    updateSingleAabb(&ground.object());
    wake_around(ground.object());
}

void Simulation::move(RigidBody& rock, const BodyState& state) {
    wake_around(rock);
    rock.set_state(state);
    updateSingleAabb(&rock);
    wake_around(rock);
}

void Simulation::reshape(RigidBody& rock, const Body& body, const BodyState& state) {
    leave(rock);
    const btTransform change = rock.reshape(body);
    enter(rock, state);
    for (int i = 0; i < getNumConstraints(); ++i) refit_joint(*getConstraint(i), rock, change);
}

void Simulation::retire(RigidBody& rock) {
    for (int i = getNumConstraints() - 1; i >= 0; --i) {
        btTypedConstraint* joint = getConstraint(i);
        if (&joint->getRigidBodyA() != &rock && &joint->getRigidBodyB() != &rock) continue;
        joint->getRigidBodyA().activate();
        joint->getRigidBodyB().activate();
        removeConstraint(joint);
    }
    leave(rock);
}

bool Simulation::needBroadphaseCollision(btBroadphaseProxy* first,
                                         btBroadphaseProxy* second) const {
    return may_collide(*first, *second);
}

void Simulation::internalSingleStepSimulation(btScalar seconds) {
    const auto now = std::chrono::steady_clock::now();
    if (began_ && std::chrono::duration<double>(now - *began_).count() >= def_.budget) return;
    began_ = began_.value_or(now);
    contacts_.reset();
    std::vector<std::pair<RigidBody*, btVector3>> cores;
    for (const auto& [id, rock] : rocks) {
        if (!rock->isActive()) continue;
        rock->setLinearVelocity(at_most(rock->getLinearVelocity(), def_.max_speed));
        rock->setAngularVelocity(at_most(rock->getAngularVelocity(), max_spin));
        cores.emplace_back(rock.get(), rock->core());
    }
    btDiscreteDynamicsWorld::internalSingleStepSimulation(seconds);
    for (const auto& [body, before] : cores) {
        RigidBody& rock = *body;
        const btVector3 core = before;
        Extent way{core, core};
        way.include(rock.core());
        std::vector<const StaticMesh*> grounds;
        for_each_in(broadphase, way, [&](const btBroadphaseProxy& proxy) {
            auto& other = *static_cast<btCollisionObject*>(proxy.m_clientObject);
            if (&other == &rock || !may_collide(*rock.getBroadphaseHandle(), proxy)) return;
            const StaticMesh* ground = StaticMesh::of(other);
            ground != nullptr ? grounds.push_back(ground) : stop_at(other, rock, core, seconds);
        });
        for (const StaticMesh* ground : grounds) keep_out_of(*ground, rock, core);
    }
}

void Simulation::solveConstraints(btContactSolverInfo& info) {
    impact_log_.before_solving(dispatcher);
    pinched_.before_solving(*this, info.m_timeStep);
    btDiscreteDynamicsWorld::solveConstraints(info);
    pinched_.after_solving();
    impact_log_.after_solving();
}

void Simulation::wake_around(const btCollisionObject& object) {
    const btBroadphaseProxy& own = *object.getBroadphaseHandle();
    const Extent box = Extent{own.m_aabbMin, own.m_aabbMax}.widened(0.05);
    for_each_in(broadphase, box, [&](const btBroadphaseProxy& other) {
        if (&other != &own && may_collide(own, other)) object_of(other).activate();
    });
}

// Contacts with the game's own bodies are not speculative, and none foresees a blow within the
// step. A body whose middle has passed into another goes back to where they met, with its speed, so
// that the next step has the blow.
void Simulation::stop_at(btCollisionObject& other, RigidBody& rock, const btVector3& core_before,
                         double seconds) {
    if (!other.hasContactResponse()) return;
    const btRigidBody* moving = btRigidBody::upcast(&other);
    const btVector3 from =
        moving != nullptr ? core_before + moving->getLinearVelocity() * seconds : core_before;
    const btVector3 to = rock.core();
    if (from.distance(to) < least_leap) return;
    ClosestRayResultCallback middle(from, to);
    rayTestSingle(btTransform(btQuaternion::getIdentity(), from),
                  btTransform(btQuaternion::getIdentity(), to), &other, other.getCollisionShape(),
                  other.getWorldTransform(), middle);
    if (!middle.hasHit()) return;
    const btTransform end = rock.getWorldTransform();
    ClosestConvexResultCallback hull(from, to);
    objectQuerySingle(&rock.main_hull(), btTransform(end.getBasis(), end.getOrigin() + from - to),
                      end, &other, other.getCollisionShape(), other.getWorldTransform(), hull, 0);
    // A hull that overlapped from the start meets nothing.
    const double met = hull.hasHit() ? hull.m_closestHitFraction : 0;
    rock.translate((from - to) * (1 - met));
}

// Contacts foresee only the speed that a step starts with. A blow from another body within it, or
// a weight that the solver cannot bear, could still drive a body through.
void Simulation::keep_out_of(const StaticMesh& ground, RigidBody& rock,
                             const btVector3& core_before) {
    const std::optional<Hit> hit = ground.cast(core_before, rock.core());
    if (!hit) return;
    const btVector3 normal = to_bullet(hit->normal), velocity = rock.getLinearVelocity();
    rock.translate(core_before - rock.core());
    rock.setLinearVelocity(velocity - normal * std::min(0.0, normal.dot(velocity)));
}

}  // namespace karst::bullet
