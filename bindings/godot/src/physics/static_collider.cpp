#include "physics/static_collider.hpp"

namespace karst::godot {

StaticCollider::StaticCollider(gd::RID space, std::uint64_t owner, std::int64_t layer,
                               double friction)
    : space_(space), body_(gd::physics().body_create()) {
    const gd::PhysicsServer3D server = gd::physics();
    server.body_set_mode(body_, gd::PhysicsServer3D::BODY_MODE_STATIC);
    server.body_attach_object_instance_id(body_, static_cast<std::int64_t>(owner));
    server.body_set_collision_layer(body_, layer);
    server.body_set_collision_mask(body_, 0);
    server.body_set_param(body_, gd::PhysicsServer3D::BODY_PARAM_FRICTION, friction);
}

void StaticCollider::add_shape(gd::RID shape, const gd::Variant& data,
                               const gd::Transform3D& place) {
    shapes_.emplace_back(shape);
    gd::physics().shape_set_data(shape, data);
    gd::physics().body_add_shape(body_, shape, place);
}

void StaticCollider::remove_shape(std::size_t index) {
    gd::physics().body_remove_shape(body_, static_cast<std::int64_t>(index));
    shapes_.erase(shapes_.begin() + static_cast<std::ptrdiff_t>(index));
}

void StaticCollider::place(const Transform& transform) const {
    gd::physics().body_set_state(body_, gd::PhysicsServer3D::BODY_STATE_TRANSFORM,
                                 gd::transform_of(transform));
}

void StaticCollider::enter() const { gd::physics().body_set_space(body_, space_); }

gd::Variant concave_data(std::vector<gd::Vector3> corners) {
    for (std::size_t i = 0; i < corners.size(); i += 3) std::swap(corners[i + 1], corners[i + 2]);
    return gd::dictionary_of(
        {{"faces", gd::packed<gd::PackedVector3Array>(corners)}, {"backface_collision", false}});
}

}  // namespace karst::godot
