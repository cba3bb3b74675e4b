#include "ground_contacts.hpp"

#include <BulletCollision/CollisionDispatch/btCollisionObjectWrapper.h>
#include <BulletCollision/CollisionDispatch/btCompoundCollisionAlgorithm.h>
#include <limits>

#include "contact_search.hpp"

namespace karst::bullet {
namespace {

constexpr std::size_t per_manifold = MANIFOLD_CACHE_SIZE;
constexpr std::size_t most_contacts = 2 * per_manifold;

/// Keeps the most urgent contact, then some that bore weight, then those most unlike the others.
void thin_out(std::vector<Contact>& contacts, const btVector3& motion, double radius) {
    if (contacts.empty()) return;
    const auto gap_to_come = [&](const Contact& c) { return c.gap + c.normal.dot(motion); };
    std::iter_swap(contacts.begin(), std::ranges::min_element(contacts, {}, gap_to_come));
    const double alike = std::pow(std::min(touching, radius / 10), 2);
    std::vector<double> novelty(contacts.size(), std::numeric_limits<double>::infinity());
    std::size_t kept = 1;
    for (; kept < most_contacts; ++kept) {
        const Contact& last = contacts[kept - 1];
        std::size_t best = 0;
        double best_score = 0;
        for (std::size_t i = kept; i < contacts.size(); ++i) {
            const double turn = radius * radius * (1 - last.normal.dot(contacts[i].normal));
            novelty[i] = std::min(novelty[i], last.point.distance2(contacts[i].point) + turn);
            const bool bears = contacts[i].impulse > 0 && kept <= per_manifold;
            const double doubt = 1 + std::max(0.0, gap_to_come(contacts[i])) / (touching / 4);
            const double score = novelty[i] * (bears ? 100 : 1) / doubt;
            if (novelty[i] < alike || score <= best_score) continue;
            best = i;
            best_score = score;
        }
        if (best == 0) break;
        std::swap(contacts[kept], contacts[best]);
        std::swap(novelty[kept], novelty[best]);
    }
    contacts.resize(kept);
}

/// One body against one StaticMesh.
class GroundPair final : public btCollisionAlgorithm {
public:
    using btCollisionAlgorithm::btCollisionAlgorithm;

    ~GroundPair() override {
        for (btPersistentManifold* manifold : manifolds_) m_dispatcher->releaseManifold(manifold);
    }

    void processCollision(const btCollisionObjectWrapper* first,
                          const btCollisionObjectWrapper* second, const btDispatcherInfo& info,
                          btManifoldResult* /*result*/) override {
        if (StaticMesh::of(*second->getCollisionObject()) == nullptr) std::swap(first, second);
        const StaticMesh* ground = StaticMesh::of(*second->getCollisionObject());
        if (ground == nullptr) return;
        const btCollisionObject& body = *first->getCollisionObject();
        const btCollisionShape& shape = *first->getCollisionShape();
        const double radius = shape.getAngularMotionDisc();
        btVector3 motion(0, 0, 0);
        double slack = 0;
        if (const btRigidBody* rigid = btRigidBody::upcast(&body)) {
            motion = rigid->getLinearVelocity() * info.m_timeStep * ground->place().getBasis();
            slack = rigid->getAngularVelocity().length() * info.m_timeStep * radius;
        }
        ContactSearch search(*ground, motion, slack);
        search.add(shape, ground->place().inverseTimes(first->getWorldTransform()));
        std::vector<Contact> contacts = search.take();
        const btTransform place = ground->place().inverseTimes(body.getWorldTransform());
        for (btPersistentManifold* manifold : manifolds_) {
            for (int i = 0; i < manifold->getNumContacts(); ++i)
                carry_over(manifold->getContactPoint(i), place, *ground, contacts);
            manifold->clearManifold();
        }
        thin_out(contacts, motion, radius);
        for (std::size_t i = 0; i < contacts.size(); ++i) {
            if (i / per_manifold == manifolds_.size())
                manifolds_.push_back(
                    m_dispatcher->getNewManifold(&body, second->m_collisionObject));
            manifolds_[i / per_manifold]->addManifoldPoint(
                point_of(contacts[i], body, place, *ground), true);
        }
    }

    btScalar calculateTimeOfImpact(btCollisionObject* /*first*/, btCollisionObject* /*second*/,
                                   const btDispatcherInfo& /*info*/,
                                   btManifoldResult* /*result*/) override {
        return 1;
    }

    void getAllContactManifolds(btManifoldArray& all) override {
        for (btPersistentManifold* manifold : manifolds_) all.push_back(manifold);
    }

private:
    /// A contact that bore weight stays while it does not slide, so that a body at rest is still.
    static void carry_over(const btManifoldPoint& old, const btTransform& place,
                           const StaticMesh& ground, std::vector<Contact>& contacts) {
        if (old.m_appliedImpulse <= 0) return;
        const btVector3 point = place * old.m_localPointA;
        const btVector3 normal = old.m_normalWorldOnB * ground.place().getBasis();
        const btVector3 drift = point - old.m_localPointB;
        if (drift.length() > touching) return;
        const auto same = std::ranges::find_if(contacts, [&](const Contact& contact) {
            return contact.point.distance(point) < touching / 4 &&
                   contact.normal.dot(normal) > 0.95;
        });
        if (same != contacts.end()) {
            same->impulse += old.m_appliedImpulse;
        } else if (!ground.has_hole(old.m_positionWorldOnB)) {
            contacts.push_back({point, normal, drift.dot(normal),
                                static_cast<std::size_t>(old.m_index1), old.m_appliedImpulse});
        }
    }

    static btManifoldPoint point_of(const Contact& contact, const btCollisionObject& body,
                                    const btTransform& place, const StaticMesh& ground) {
        const btVector3 under = contact.point - contact.normal * contact.gap;
        btManifoldPoint point(place.invXform(contact.point), under,
                              ground.place().getBasis() * contact.normal, contact.gap);
        point.m_positionWorldOnA = ground.place() * contact.point;
        point.m_positionWorldOnB = ground.place() * under;
        point.m_index1 = static_cast<int>(contact.triangle);
        point.m_combinedFriction =
            body.getFriction() * friction_factor(ground.friction(contact.triangle));
        point.m_appliedImpulse = contact.impulse;
        return point;
    }

    std::vector<btPersistentManifold*> manifolds_;
};

}  // namespace

GroundContacts::GroundContacts(btCollisionDispatcher& dispatcher) {
    for (int type = 0; type < MAX_BROADPHASE_COLLISION_TYPES; ++type) {
        if (!btBroadphaseProxy::isConvex(type) && !btBroadphaseProxy::isCompound(type)) continue;
        dispatcher.registerCollisionCreateFunc(type, StaticMesh::shape_type, this);
        dispatcher.registerCollisionCreateFunc(StaticMesh::shape_type, type, this);
    }
}

btCollisionAlgorithm* GroundContacts::CreateCollisionAlgorithm(
    btCollisionAlgorithmConstructionInfo& info, const btCollisionObjectWrapper* /*first*/,
    const btCollisionObjectWrapper* /*second*/) {
    // The dispatcher's pool has one size of block, which fits Bullet's own largest algorithm.
    static_assert(sizeof(GroundPair) <= sizeof(btCompoundCollisionAlgorithm));
    return new (info.m_dispatcher1->allocateCollisionAlgorithm(sizeof(GroundPair)))
        GroundPair(info);
}

}  // namespace karst::bullet
