#include "physics/patched_collision.hpp"

#include "fields/assets.hpp"

namespace karst::godot {
namespace {

using Polygon = std::vector<Vec3>;

/// The part of a convex polygon in which `sign` times a coordinate is at least that of `limit`.
Polygon clipped(const Polygon& polygon, double Vec3::* axis, double limit, double sign) {
    Polygon part;
    for (std::size_t i = 0; i < polygon.size(); ++i) {
        const Vec3 a = polygon[i], b = polygon[(i + 1) % polygon.size()];
        const double from = (a.*axis - limit) * sign, to = (b.*axis - limit) * sign;
        if (from >= 0) part.push_back(a);
        if (from * to < 0) part.push_back(a + (b - a) * (from / (from - to)));
    }
    return part;
}

void add_outside(Polygon polygon, std::span<const Bounds> boxes,
                 std::vector<gd::Vector3>& corners) {
    if (polygon.size() < 3) return;
    if (boxes.empty()) {
        for (std::size_t i = 2; i < polygon.size(); ++i) {
            for (const Vec3 corner : {polygon[0], polygon[i - 1], polygon[i]})
                corners.push_back(gd::narrowed(corner));
        }
        return;
    }
    const auto [min, max] = boxes.front();
    for (const auto& [axis, limit, sign] : {std::tuple(&Vec3::x, min.x, -1.0),
                                            {&Vec3::x, max.x, 1.0},
                                            {&Vec3::z, min.z, -1.0},
                                            {&Vec3::z, max.z, 1.0}}) {
        add_outside(clipped(polygon, axis, limit, sign), boxes.subspan(1), corners);
        polygon = clipped(polygon, axis, limit, -sign);
    }
}

gd::StaticBody3D body_of(const gd::Node& ground) {
    for (std::int64_t i = 0; i < ground.get_child_count(); ++i) {
        if (auto child = ground.get_child(i).as<gd::StaticBody3D>()) return child;
    }
    return ground.get_parent().as<gd::StaticBody3D>();
}

}  // namespace

PatchedCollision::PatchedCollision(const gd::MeshInstance3D& ground,
                                   std::span<const Bounds> boxes) {
    const gd::StaticBody3D body = body_of(ground);
    if (!body) return;
    const Result<Model> model = model_of(ground.get_mesh(), ground.get_global_transform());
    if (!model) return;
    const auto& [positions, indices] = *model->mesh;
    std::vector<gd::Vector3> corners;
    for (std::size_t i = 0; i < indices.size(); i += 3) {
        add_outside({positions[indices[i]], positions[indices[i + 1]], positions[indices[i + 2]]},
                    boxes, corners);
    }
    body_ = body.id();
    rest_.emplace(body.get_world_3d().get_space(), body_, body.get_collision_layer(), 1);
    if (!corners.empty())
        rest_->add_shape(gd::physics().concave_polygon_shape_create(),
                         concave_data(std::move(corners)));
    rest_->enter();
    gd::physics().body_set_collision_layer(body.get_rid(), 0);
    gd::physics().body_set_collision_mask(body.get_rid(), 0);
}

PatchedCollision::~PatchedCollision() {
    const auto body = gd::object_of<gd::StaticBody3D>(body_);
    if (!body) return;
    gd::physics().body_set_collision_layer(body.get_rid(), body.get_collision_layer());
    gd::physics().body_set_collision_mask(body.get_rid(), body.get_collision_mask());
}

}  // namespace karst::godot
