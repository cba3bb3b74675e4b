#include "pinched_bodies.hpp"

#include <algorithm>

#include "contact_point.hpp"

namespace karst::bullet {
namespace {

/// The solver copes with a body on one that is so many times lighter.
constexpr double bearable_ratio = 3;
/// Of the heavy body's mass.
constexpr double lent_share = 0.5;
/// The cosine beyond which two contacts press against each other.
constexpr double opposed = -0.4;
constexpr int longest_chain = 32;

/// 0 for one that nothing moves.
double mass_of(const btCollisionObject& object) {
    const btRigidBody* rigid = btRigidBody::upcast(&object);
    return rigid != nullptr && rigid->getInvMass() > 0 ? 1 / rigid->getInvMass() : 0;
}

/// The solver starts from the last step's impulses, which would throw a body that is light again.
void scale_impulses(btDispatcher& dispatcher, std::span<const double> scales) {
    for (btPersistentManifold* manifold : manifolds_of(dispatcher)) {
        const double scale = std::min(scales[manifold->getBody0()->getWorldArrayIndex()],
                                      scales[manifold->getBody1()->getWorldArrayIndex()]);
        for (int i = 0; scale < 1 && i < manifold->getNumContacts(); ++i)
            manifold->getContactPoint(i).m_appliedImpulse *= scale;
    }
}

}  // namespace

void PinchedBodies::before_solving(btCollisionWorld& world, double seconds) {
    btDispatcher& dispatcher = *world.getDispatcher();
    btCollisionObjectArray& all = world.getCollisionObjectArray();
    find_squeezes(dispatcher, seconds);
    if (squeezes_.empty() && !were_any_pinched_) return;
    objects_.assign(all.size(), {});
    list_touches(dispatcher);
    for (int i = 0; i < std::ssize(squeezes_); ++i)
        brace(all, squeezes_[i].light, squeezes_[i].push, i, 0);

    std::vector<double> scales(all.size(), 1);
    for (int i = 0; i < all.size(); ++i) {
        RigidBody* body = RigidBody::of(*all[i]);
        if (body == nullptr || body->is_held()) continue;
        const double mass = std::max(body->mass(), objects_[i].mass);
        scales[i] = mass / std::exchange(body->solver_mass, mass);
        if (mass == body->mass()) continue;
        body->set_inertial_mass(mass);
        pinched_.push_back(body);
    }
    scale_impulses(dispatcher, scales);
    were_any_pinched_ = !pinched_.empty();
}

void PinchedBodies::after_solving() {
    for (RigidBody* body : pinched_) body->set_inertial_mass(body->mass());
    pinched_.clear();
}

void PinchedBodies::find_squeezes(btDispatcher& dispatcher, double seconds) {
    squeezes_.clear();
    for (const btPersistentManifold* manifold : manifolds_of(dispatcher)) {
        const double first = mass_of(*manifold->getBody0()),
                     second = mass_of(*manifold->getBody1());
        const btCollisionObject& light =
            first < second ? *manifold->getBody0() : *manifold->getBody1();
        const auto [least, most] = std::minmax(first, second);
        if (least == 0 || most < least * bearable_ratio || !is_volume(light)) continue;
        for (int i = 0; i < manifold->getNumContacts(); ++i) {
            const btManifoldPoint& point = manifold->getContactPoint(i);
            if (point.getDistance() - closing_speed(*manifold, point) * seconds > touching / 2)
                continue;
            squeezes_.push_back({light.getWorldArrayIndex(),
                                 point.m_normalWorldOnB * (first < second ? 1 : -1),
                                 most * lent_share});
            break;
        }
    }
}

void PinchedBodies::list_touches(btDispatcher& dispatcher) {
    touches_.clear();
    const auto add = [&](int object, int other, const btVector3& normal) {
        int& first = objects_[object].first_touch;
        if (first >= 0 && touches_[first].other == other &&
            touches_[first].normal.dot(normal) > 0.98)
            return;
        touches_.push_back({other, normal, first});
        first = static_cast<int>(touches_.size()) - 1;
    };
    for (const btPersistentManifold* manifold : manifolds_of(dispatcher)) {
        const btCollisionObject &a = *manifold->getBody0(), &b = *manifold->getBody1();
        if (!a.hasContactResponse() || !b.hasContactResponse()) continue;
        for (int i = 0; i < manifold->getNumContacts(); ++i) {
            const btVector3& normal = manifold->getContactPoint(i).m_normalWorldOnB;
            add(a.getWorldArrayIndex(), b.getWorldArrayIndex(), normal);
            add(b.getWorldArrayIndex(), a.getWorldArrayIndex(), -normal);
        }
    }
}

bool PinchedBodies::brace(btCollisionObjectArray& all, int object, const btVector3& push,
                          int squeeze, int depth) {
    if (mass_of(*all[object]) == 0) return true;
    Object& state = objects_[object];
    if (std::exchange(state.searched_for, squeeze) == squeeze) return state.is_braced;
    state.is_braced = false;
    if (depth == longest_chain) return false;
    for (int i = state.first_touch; i >= 0; i = touches_[i].next) {
        const Touch& touch = touches_[i];
        if (touch.normal.dot(push) < opposed &&
            brace(all, touch.other, -touch.normal, squeeze, depth + 1))
            state.is_braced = true;
    }
    if (state.is_braced) state.mass = std::max(state.mass, squeezes_[squeeze].mass);
    return state.is_braced;
}

}  // namespace karst::bullet
