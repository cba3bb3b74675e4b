#include "physics/characters.hpp"

namespace karst::godot {

Capsule capsule_of(const gd::Node3D& body) {
    gd::Node3D centre = body;
    double radius = 0.4;
    double height = 1.8;
    for (std::int64_t i = 0; i < body.get_child_count() && centre == body; ++i) {
        const auto child = body.get_child(i).as<gd::CollisionShape3D>();
        const gd::Shape3D shape = child ? child.get_shape() : gd::Shape3D();
        if (!shape) continue;
        centre = child;
        if (const auto box = shape.as<gd::BoxShape3D>()) {
            radius = std::max(box.get_size().x, box.get_size().z) / 2;
            height = box.get_size().y;
        } else if (const gd::Variant given = shape.get("radius"); !given.is_nil()) {
            radius = given.as<double>();
            height = shape.get("height").as<double>();
        }
    }
    const gd::Transform3D place = centre.get_global_transform();
    const Vec3 half{0, std::max(height / 2 - radius, 0.0), 0};
    return {place * -half, place * half, radius};
}

void lift_out_of_rock(const gd::Node3D& body, const World& world) {
    constexpr double step = 0.25;
    constexpr int max_steps = 2000;
    const Capsule start = capsule_of(body);
    for (int steps = 0; steps < max_steps; ++steps) {
        const Vec3 up{0, steps * step, 0};
        const auto overlap =
            world.overlap(Capsule{start.from + up, start.to + up, start.radius}, {.plants = false});
        // Godot's own physics mends less.
        if (overlap && *overlap && (*overlap)->depth > (steps == 0 ? start.radius / 2 : 0))
            continue;
        if (steps > 0)
            body.set_global_position(gd::narrowed(gd::point_of(body.get_global_position()) + up));
        return;
    }
}

}  // namespace karst::godot
