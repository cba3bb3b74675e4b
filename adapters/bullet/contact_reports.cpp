#include "contact_reports.hpp"

#include <algorithm>

#include "contact_point.hpp"
#include "rigid_body.hpp"
#include "static_mesh.hpp"

namespace karst::bullet {
namespace {

/// Metres a second.
constexpr double slowest_impact = 0.5;
constexpr int steps_of_impact = 2;

/// Zero for the game's own.
VolumeId volume_of(const btCollisionObject& object) {
    if (const RigidBody* body = RigidBody::of(object)) return body->id();
    const StaticMesh* ground = StaticMesh::of(object);
    return ground != nullptr ? ground->volume() : VolumeId{};
}

std::pair<VolumeId, VolumeId> pair_of(const btPersistentManifold& manifold) {
    return std::minmax({volume_of(*manifold.getBody0()), volume_of(*manifold.getBody1())});
}

/// The square of its speed; negative for the ground.
double pace_of(const btCollisionObject& object) {
    const btRigidBody* rigid = btRigidBody::upcast(&object);
    return rigid != nullptr ? rigid->getLinearVelocity().length2() : -1;
}

/// As the first or the second of the manifold's objects has it. Its force is still an impulse.
Contact contact_of(const btPersistentManifold& manifold, const btManifoldPoint& point,
                   bool of_first) {
    const StaticMesh* ground = StaticMesh::of(*manifold.getBody1());
    const MaterialId material = ground != nullptr ? ground->material(point.m_index1) : MaterialId{};
    const VolumeId first = volume_of(*manifold.getBody0()),
                   second = volume_of(*manifold.getBody1());
    const WorldPos place = to_place(point.m_positionWorldOnB);
    const Vec3 normal = to_offset(point.m_normalWorldOnB);
    if (of_first) return {first, second, place, normal, point.m_appliedImpulse, {}, material};
    return {second, first, place, -normal, point.m_appliedImpulse, material, {}};
}

}  // namespace

std::map<VolumeId, std::vector<Contact>> list_contacts(btDispatcher& dispatcher, double seconds) {
    std::map<VolumeId, std::vector<Contact>> contacts;
    for (const btPersistentManifold* manifold : manifolds_of(dispatcher)) {
        const btCollisionObject &first = *manifold->getBody0(), &second = *manifold->getBody1();
        if (!first.hasContactResponse() || !second.hasContactResponse()) continue;
        for (int i = 0; i < manifold->getNumContacts(); ++i) {
            const btManifoldPoint& point = manifold->getContactPoint(i);
            if (point.getDistance() > touching / 2 && point.m_appliedImpulse <= 0) continue;
            for (const bool of_first : {true, false}) {
                if (!is_volume(of_first ? first : second)) continue;
                Contact contact = contact_of(*manifold, point, of_first);
                contact.force /= seconds;
                contacts[contact.body].push_back(contact);
            }
        }
    }
    return contacts;
}

void ImpactLog::before_solving(btDispatcher& dispatcher) {
    approaches_.clear();
    for (const btPersistentManifold* manifold : manifolds_of(dispatcher)) {
        const btCollisionObject &first = *manifold->getBody0(), &second = *manifold->getBody1();
        if (manifold->getNumContacts() == 0 || (!first.isActive() && !second.isActive())) continue;
        Approach approach{manifold, pace_of(first) >= pace_of(second), {}};
        for (int i = 0; i < manifold->getNumContacts(); ++i)
            approach.speeds[i] = closing_speed(*manifold, manifold->getContactPoint(i));
        const Pair pair = pair_of(*manifold);
        if (!pair.second) continue;
        if (std::ranges::max(approach.speeds) >= slowest_impact || blows_.contains(pair))
            approaches_.push_back(approach);
    }
}

void ImpactLog::after_solving() {
    for (const Approach& approach : approaches_) add(approach);
    for (auto it = blows_.begin(); it != blows_.end();) {
        Impact& impact = it->second.impact;
        const bool is_hit = impact.speed >= slowest_impact;
        if (is_hit && ++it->second.steps < steps_of_impact) {
            ++it;
            continue;
        }
        impact.normal = normalized(impact.normal);
        if (is_hit) ended_.push_back(impact);
        it = blows_.erase(it);
    }
}

void ImpactLog::add(const Approach& approach) {
    const btPersistentManifold& manifold = *approach.manifold;
    for (int i = 0; i < manifold.getNumContacts(); ++i) {
        const btManifoldPoint& point = manifold.getContactPoint(i);
        const double impulse = point.m_appliedImpulse;
        if (impulse <= 0) continue;
        Blow& blow = blows_[pair_of(manifold)];
        Impact& impact = blow.impact;
        const bool of_first = impact.impulse > 0 ? impact.body == volume_of(*manifold.getBody0())
                                                 : approach.is_first_faster;
        const Contact contact = contact_of(manifold, point, of_first);
        impact.body = contact.body;
        impact.other = contact.other;
        impact.impulse += impulse;
        impact.place = impact.place + (contact.place - impact.place) * (impulse / impact.impulse);
        impact.normal = impact.normal + contact.normal * impulse;
        impact.speed = std::max(impact.speed, approach.speeds[i]);
        impact.is_cosmetic = has_role(*manifold.getBody0(), Role::debris) ||
                             has_role(*manifold.getBody1(), Role::debris);
        if (impulse <= blow.hardest) continue;
        blow.hardest = impulse;
        impact.material = contact.material;
        impact.other_material = contact.other_material;
    }
}

}  // namespace karst::bullet
