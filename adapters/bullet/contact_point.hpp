#pragma once

#include <span>

#include "conversions.hpp"

namespace karst::bullet {

/// Metres within which two things count as touching.
inline constexpr double touching = 0.02;
/// Metres of an overlap that one step works on, so that a buried body is eased out.
inline constexpr double deepest = 0.25;

/// Where a body meets the ground or another body, in the space of that other.
struct ContactPoint {
    btVector3 point;   ///< On the body.
    btVector3 normal;  ///< Out of the other.
    double gap = 0;    ///< Negative where they overlap.
    std::size_t triangle = 0;
    double impulse = 0;  ///< That it bore in the last step.
};

/// How a body moves in one step, in the space of what it may meet.
struct Sweep {
    btVector3 motion;
    double slack = 0;  ///< None of its points moves further than this besides.

    /// The largest gap across which it may come to touch a surface with that normal.
    double reach(const btVector3& normal) const {
        return touching + slack + std::max(0.0, -normal.dot(motion));
    }
};

/// All of a dispatcher's.
inline std::span<btPersistentManifold*> manifolds_of(btDispatcher& dispatcher) {
    return {dispatcher.getInternalManifoldPointer(),
            static_cast<std::size_t>(dispatcher.getNumManifolds())};
}

/// Metres a second at which the two objects of a manifold approach each other at a point.
inline double closing_speed(const btPersistentManifold& manifold, const btManifoldPoint& point) {
    const auto velocity_of = [&](const btCollisionObject* object) {
        const btRigidBody* rigid = btRigidBody::upcast(object);
        if (rigid == nullptr) return btVector3(0, 0, 0);
        return rigid->getVelocityInLocalPoint(point.m_positionWorldOnA -
                                              rigid->getCenterOfMassPosition());
    };
    return point.m_normalWorldOnB.dot(velocity_of(manifold.getBody1()) -
                                      velocity_of(manifold.getBody0()));
}

}  // namespace karst::bullet
