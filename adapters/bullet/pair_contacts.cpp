#include "pair_contacts.hpp"

#include <BulletCollision/CollisionDispatch/btCollisionObjectWrapper.h>
#include <BulletCollision/CollisionDispatch/btCompoundCollisionAlgorithm.h>
#include <limits>

#include "contact_search.hpp"
#include "hull_contacts.hpp"

namespace karst::bullet {
namespace {

constexpr std::size_t per_manifold = MANIFOLD_CACHE_SIZE;
constexpr std::size_t most_contacts = 2 * per_manifold;
/// Metres that a body may move against another before their contacts are searched for again. A
/// search finds all within twice as much.
constexpr double longest_drift = touching / 2;

/// Keeps the most urgent contact, then some that bore weight, then those most unlike the others.
void thin_out(std::vector<ContactPoint>& contacts, const btVector3& motion, double radius) {
    if (contacts.empty()) return;
    const auto gap_to_come = [&](const ContactPoint& c) { return c.gap + c.normal.dot(motion); };
    std::iter_swap(contacts.begin(), std::ranges::min_element(contacts, {}, gap_to_come));
    const double alike = std::pow(std::min(touching, radius / 10), 2);
    std::vector<double> novelty(contacts.size(), std::numeric_limits<double>::infinity());
    std::size_t kept = 1;
    for (; kept < most_contacts; ++kept) {
        const ContactPoint& last = contacts[kept - 1];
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

/// Whether the second of a pair is the one that the first is searched against.
bool is_in_order(const btCollisionObject& first, const btCollisionObject& second) {
    const RigidBody *a = RigidBody::of(first), *b = RigidBody::of(second);
    if (a == nullptr || b == nullptr) return StaticMesh::of(second) != nullptr;
    return std::pair(a->radius(), a->id()) < std::pair(b->radius(), b->id());
}

Sweep sweep_of(const btCollisionObject& body, const btCollisionObject& other, double radius,
               double seconds) {
    const btRigidBody* rigid = btRigidBody::upcast(&body);
    if (rigid == nullptr) return {{0, 0, 0}};
    btVector3 velocity = rigid->getLinearVelocity(), spin = rigid->getAngularVelocity();
    if (const btRigidBody* moving = btRigidBody::upcast(&other)) {
        velocity -= moving->getVelocityInLocalPoint(rigid->getCenterOfMassPosition() -
                                                    moving->getCenterOfMassPosition());
        spin -= moving->getAngularVelocity();
    }
    return {velocity * seconds * other.getWorldTransform().getBasis(),
            spin.length() * seconds * radius};
}

/// No point within `radius` of the origin is further apart under the two.
double distance_between(const btTransform& a, const btTransform& b, double radius) {
    double turn = 0;
    for (int row = 0; row < 3; ++row) turn += a.getBasis()[row].distance2(b.getBasis()[row]);
    return a.getOrigin().distance(b.getOrigin()) + std::sqrt(turn / 2) * radius;
}

/// A body against a StaticMesh, or against a larger body. All is in the space of that other.
class ContactPair final : public btCollisionAlgorithm {
public:
    using btCollisionAlgorithm::btCollisionAlgorithm;

    ~ContactPair() override {
        for (btPersistentManifold* manifold : manifolds_) {
            if (manifold != nullptr) m_dispatcher->releaseManifold(manifold);
        }
    }

    void processCollision(const btCollisionObjectWrapper* first,
                          const btCollisionObjectWrapper* second, const btDispatcherInfo& info,
                          btManifoldResult* /*result*/) override {
        if (!is_in_order(*first->getCollisionObject(), *second->getCollisionObject()))
            std::swap(first, second);
        const btCollisionObject& body = *first->getCollisionObject();
        const btCollisionObject& other = *second->getCollisionObject();
        const RigidBody* rock = RigidBody::of(body);
        const StaticMesh* ground = StaticMesh::of(other);
        const double radius =
            rock != nullptr ? rock->radius() : first->getCollisionShape()->getAngularMotionDisc();
        const Sweep sweep = sweep_of(body, other, radius, info.m_timeStep);
        const btTransform place = other.getWorldTransform().inverseTimes(body.getWorldTransform());
        for (std::size_t i = 0; i < anchors_.size(); ++i)
            anchors_[i].impulse = point_at(i).m_appliedImpulse;

        // The game may change its own shapes, and the holes in its ground, at any time.
        const bool may_reuse =
            searched_at_ && rock != nullptr && (ground == nullptr || !ground->is_two_sided()) &&
            distance_between(*searched_at_, place, radius) + sweep.motion.length() + sweep.slack <
                longest_drift;
        if (!may_reuse) {
            std::vector<ContactPoint> found =
                ground != nullptr
                    ? ContactSearch(*ground, sweep)
                          .find(*first->getCollisionShape(),
                                ground->place().inverseTimes(first->getWorldTransform()))
                    : find_hull_contacts(*rock, place, *RigidBody::of(other), sweep);
            for (const Anchor& old : anchors_) carry_over(old, place, ground, found);
            thin_out(found, sweep.motion, radius);
            keep(found, place, body, other);
        }
        publish(body, other, place);
    }

    btScalar calculateTimeOfImpact(btCollisionObject* /*first*/, btCollisionObject* /*second*/,
                                   const btDispatcherInfo& /*info*/,
                                   btManifoldResult* /*result*/) override {
        return 1;
    }

    void getAllContactManifolds(btManifoldArray& all) override {
        for (btPersistentManifold* manifold : manifolds_) {
            if (manifold != nullptr) all.push_back(manifold);
        }
    }

private:
    /// A contact, as a point that is fixed on each of the two.
    struct Anchor {
        btVector3 on_body;  ///< In its own space.
        btVector3 on_other, normal;
        std::size_t triangle;
        double friction, impulse;
    };

    btManifoldPoint& point_at(std::size_t i) {
        return manifolds_[i / per_manifold]->getContactPoint(static_cast<int>(i % per_manifold));
    }

    /// A contact that bore weight stays while it does not slide, so that a body at rest is still.
    static void carry_over(const Anchor& old, const btTransform& place, const StaticMesh* ground,
                           std::vector<ContactPoint>& contacts) {
        if (old.impulse <= 0) return;
        const btVector3 point = place * old.on_body;
        const btVector3 drift = point - old.on_other;
        if (drift.length() > touching) return;
        const auto same = std::ranges::find_if(contacts, [&](const ContactPoint& contact) {
            return contact.point.distance(point) < touching / 4 &&
                   contact.normal.dot(old.normal) > 0.95;
        });
        if (same != contacts.end()) {
            same->impulse += old.impulse;
        } else if (ground == nullptr || !ground->has_hole(ground->place() * old.on_other)) {
            contacts.push_back(
                {point, old.normal, drift.dot(old.normal), old.triangle, old.impulse});
        }
    }

    void keep(std::span<const ContactPoint> contacts, const btTransform& place,
              const btCollisionObject& body, const btCollisionObject& other) {
        const StaticMesh* ground = StaticMesh::of(other);
        anchors_.clear();
        for (const ContactPoint& contact : contacts) {
            const double friction = ground != nullptr
                                        ? friction_factor(ground->friction(contact.triangle))
                                        : other.getFriction();
            anchors_.push_back({place.invXform(contact.point),
                                contact.point - contact.normal * contact.gap, contact.normal,
                                contact.triangle, body.getFriction() * friction, contact.impulse});
        }
        if (!searched_at_) searched_at_ = std::make_unique<btTransform>();
        *searched_at_ = place;
    }

    void publish(const btCollisionObject& body, const btCollisionObject& other,
                 const btTransform& place) {
        for (btPersistentManifold* manifold : manifolds_) {
            if (manifold != nullptr) manifold->clearManifold();
        }
        const btTransform& to_world = other.getWorldTransform();
        for (std::size_t i = 0; i < anchors_.size(); ++i) {
            const Anchor& anchor = anchors_[i];
            const btVector3 on_body = place * anchor.on_body;
            const double gap = (on_body - anchor.on_other).dot(anchor.normal);
            btManifoldPoint point(anchor.on_body, anchor.on_other,
                                  to_world.getBasis() * anchor.normal, gap);
            point.m_positionWorldOnA = to_world * on_body;
            point.m_positionWorldOnB = point.m_positionWorldOnA - point.m_normalWorldOnB * gap;
            point.m_index1 = static_cast<int>(anchor.triangle);
            point.m_combinedFriction = anchor.friction;
            point.m_appliedImpulse = anchor.impulse;
            btPersistentManifold*& manifold = manifolds_[i / per_manifold];
            if (manifold == nullptr) manifold = m_dispatcher->getNewManifold(&body, &other);
            manifold->addManifoldPoint(point, true);
        }
    }

    std::array<btPersistentManifold*, most_contacts / per_manifold> manifolds_{};
    std::vector<Anchor> anchors_;
    std::unique_ptr<btTransform> searched_at_;  ///< Apart, since a pair has little room.
};

}  // namespace

PairContacts::PairContacts(btCollisionDispatcher& dispatcher,
                           btCollisionConfiguration& configuration)
    : configuration_(configuration) {
    for (int type = 0; type < MAX_BROADPHASE_COLLISION_TYPES; ++type) {
        if (!btBroadphaseProxy::isConvex(type) && !btBroadphaseProxy::isCompound(type)) continue;
        dispatcher.registerCollisionCreateFunc(type, StaticMesh::shape_type, this);
        dispatcher.registerCollisionCreateFunc(StaticMesh::shape_type, type, this);
    }
    for (const int first : {CONVEX_HULL_SHAPE_PROXYTYPE, COMPOUND_SHAPE_PROXYTYPE}) {
        for (const int second : {CONVEX_HULL_SHAPE_PROXYTYPE, COMPOUND_SHAPE_PROXYTYPE})
            dispatcher.registerCollisionCreateFunc(first, second, this);
    }
}

btCollisionAlgorithm* PairContacts::CreateCollisionAlgorithm(
    btCollisionAlgorithmConstructionInfo& info, const btCollisionObjectWrapper* first,
    const btCollisionObjectWrapper* second) {
    const btCollisionObject &a = *first->getCollisionObject(), &b = *second->getCollisionObject();
    if (StaticMesh::of(a) == nullptr && StaticMesh::of(b) == nullptr &&
        !(is_volume(a) && is_volume(b))) {
        return configuration_
            .getCollisionAlgorithmCreateFunc(first->getCollisionShape()->getShapeType(),
                                             second->getCollisionShape()->getShapeType())
            ->CreateCollisionAlgorithm(info, first, second);
    }
    // The dispatcher's pool has one size of block, which fits Bullet's own largest algorithm.
    static_assert(sizeof(ContactPair) <= sizeof(btCompoundCollisionAlgorithm));
    return new (info.m_dispatcher1->allocateCollisionAlgorithm(sizeof(ContactPair)))
        ContactPair(info);
}

}  // namespace karst::bullet
