#pragma once

#include <btBulletDynamicsCommon.h>
#include <karst/geometry.hpp>

namespace karst::bullet {

inline btVector3 to_bullet(Vec3 v) { return {v.x, v.y, v.z}; }
inline btVector3 to_bullet(WorldPos p) { return {p.x, p.y, p.z}; }
inline btVector3 to_bullet(Float3 p) { return {p.x, p.y, p.z}; }
inline btTransform to_bullet(const Transform& transform) {
    const auto [x, y, z, w] = transform.rotation;
    return btTransform(btQuaternion(x, y, z, w), to_bullet(transform.position));
}

inline Vec3 to_offset(const btVector3& v) { return {v.x(), v.y(), v.z()}; }
inline WorldPos to_place(const btVector3& v) { return {v.x(), v.y(), v.z()}; }
inline Transform to_transform(const btTransform& transform) {
    const btQuaternion turn = transform.getRotation().normalized();
    return {to_place(transform.getOrigin()), {turn.x(), turn.y(), turn.z(), turn.w()}};
}

/// What a collision object is, in its third user index. Bullet starts that at -1.
enum class Role { ground = 0x4b525354, rock, debris };

inline void give_role(btCollisionObject& object, Role role) {
    object.setUserIndex3(static_cast<int>(role));
}
inline bool has_role(const btCollisionObject& object, Role role) {
    return object.getUserIndex3() == static_cast<int>(role);
}
inline bool is_volume(const btCollisionObject& object) {
    return has_role(object, Role::rock) || has_role(object, Role::debris);
}
inline const btCollisionObject& object_of(const btBroadphaseProxy& proxy) {
    return *static_cast<const btCollisionObject*>(proxy.m_clientObject);
}

/// Bullet multiplies two frictions, so with their roots a contact gets their geometric mean.
inline double friction_factor(double friction) { return std::sqrt(friction); }

}  // namespace karst::bullet
