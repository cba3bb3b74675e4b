#include "physics/godot_physics.hpp"

namespace karst::godot {
namespace {

constexpr std::int64_t reported_contacts = 4;
/// Metres a second by which a body's velocity must change, beyond what gravity explains.
constexpr double least_impact = 1;

void set_up(const gd::RigidBody3D& node, const Body& body) {
    node.set_mass(body.mass);
    node.set_center_of_mass_mode(gd::RigidBody3D::CENTER_OF_MASS_MODE_CUSTOM);
    node.set_center_of_mass(gd::narrowed(body.centre));
    node.set_inertia(gd::narrowed(body.moments));
    node.set_collision_layer(body.is_cosmetic ? 0 : body.collision_layer);
    node.set_collision_mask(UINT32_MAX);
    const auto surface = gd::make<gd::PhysicsMaterial>();
    surface.set_friction(body.friction);
    node.set_physics_material_override(surface);
}

}  // namespace

void GodotPhysics::build_ground(std::vector<Sphere> urgent,
                                std::chrono::steady_clock::time_point deadline) {
    for (const auto& [id, body] : bodies_)
        urgent.push_back(
            {body.last.transform.position, body.radius + length(body.last.velocity) / 4});
    ground_.build(urgent, deadline);
}

void GodotPhysics::set_plot(const Plot& plot, const FoliageDef& type, std::uint32_t layer) {
    plots_.erase(plot.id);
    if (!plot.collision) return;
    StaticCollider collider(parent_.get_world_3d().get_space(), parent_.id(), layer, 1);
    for (const Plant& plant : plot.plants) {
        const double radius = std::min(type.collider_radius * plant.scale, 8.0);
        const double height = std::clamp(type.collider_height * plant.scale, radius, 32.0) + radius;
        const Vec3 to_middle = plant.rotation * Vec3{0, height / 2 - radius, 0};
        collider.add_shape(gd::physics().capsule_shape_create(),
                           gd::dictionary_of({{"radius", radius}, {"height", height}}),
                           gd::transform_of({plant.position + to_middle, plant.rotation}));
    }
    collider.enter();
    plots_.emplace(plot.id, std::move(collider));
}

void GodotPhysics::set_body(const Body& body, const BodyState& state) {
    if (!body_of(body.id)) {
        bodies_.erase(body.id);
        gd::OwnedNode<gd::RigidBody3D> made(parent_, [&](const gd::RigidBody3D& node) {
            node.set_meta(fragment_meta, body.id);
            node.set_freeze_mode(gd::RigidBody3D::FREEZE_MODE_KINEMATIC);
            node.set_max_contacts_reported(body.is_cosmetic ? 1 : reported_contacts);
            node.set_use_continuous_collision_detection(true);
        });
        const std::int64_t shapes = made.get().create_shape_owner(made.get());
        bodies_.emplace(body.id, Moving{std::move(made), shapes});
    }
    Moving& moving = bodies_.at(body.id);
    const gd::RigidBody3D node = moving.node.get();
    node.shape_owner_clear_shapes(moving.shapes);
    moving.body = body;
    for (const std::vector<Vec3>& hull : body.hulls) {
        std::vector<gd::Vector3> points;
        for (const Vec3 point : hull) {
            points.push_back(gd::narrowed(point));
            moving.radius = std::max(moving.radius, length(point));
        }
        const auto shape = gd::make<gd::ConvexPolygonShape3D>();
        shape.set_points(gd::packed<gd::PackedVector3Array>(points));
        node.shape_owner_add_shape(moving.shapes, shape);
    }
    set_up(node, body);
    set_state(state);
    if (!body.is_cosmetic) changes_.push_back({state.transform.position, moving.radius});
}

void GodotPhysics::set_state(const BodyState& state) {
    const gd::RigidBody3D node = body_of(state.id);
    if (!node) return;
    const BodyState& last = bodies_.at(state.id).last;
    // A node is a step behind its body, and that step would be lost. So a push only adds to it.
    if (state.mode == BodyState::Mode::moving && last.mode == state.mode &&
        length(state.transform.position - last.transform.position) < 1e-6 &&
        state.transform.rotation == last.transform.rotation) {
        const auto plus = [&](std::int64_t what, Vec3 more) {
            return gd::narrowed(gd::physics().body_get_state(node.get_rid(), what).as<Vec3>() +
                                more);
        };
        node.set_linear_velocity(
            plus(gd::PhysicsServer3D::BODY_STATE_LINEAR_VELOCITY, state.velocity - last.velocity));
        node.set_angular_velocity(
            plus(gd::PhysicsServer3D::BODY_STATE_ANGULAR_VELOCITY, state.spin - last.spin));
    } else {
        node.set_freeze_enabled(state.mode == BodyState::Mode::held);
        node.set_global_transform(gd::transform_of(state.transform));
        node.force_update_transform();
        node.set_linear_velocity(gd::narrowed(state.velocity));
        node.set_angular_velocity(gd::narrowed(state.spin));
    }
    node.set_sleeping(state.mode == BodyState::Mode::resting);
    bodies_.at(state.id).last = state;
    bodies_.at(state.id).still_for = 0;
    moved_.push_back(state.id);
}

void GodotPhysics::remove_body(VolumeId id) {
    const auto entry = bodies_.extract(id);
    if (!entry) return;
    const Moving& moving = entry.mapped();
    // The node lasts until the end of the frame.
    if (const gd::RigidBody3D node = moving.node.get())
        node.shape_owner_clear_shapes(moving.shapes);
    if (!moving.body.is_cosmetic)
        changes_.push_back({moving.last.transform.position, moving.radius});
}

std::vector<VolumeId> GodotPhysics::freed() const {
    std::vector<VolumeId> ids;
    for (const auto& [id, body] : bodies_) {
        if (const gd::RigidBody3D node = body.node.get(); !node || node.is_queued_for_deletion())
            ids.push_back(id);
    }
    return ids;
}

void GodotPhysics::restore(VolumeId id) {
    if (const auto entry = bodies_.extract(id)) set_body(entry.mapped().body, entry.mapped().last);
}

std::vector<BodyState> GodotPhysics::step(double seconds) {
    std::vector<BodyState> states;
    impacts_.clear();
    for (auto& [id, body] : bodies_) {
        const gd::RigidBody3D node = body.node.get();
        if (!node || body.last.mode == BodyState::Mode::held) continue;
        if (node.is_sleeping() && body.last.mode == BodyState::Mode::resting) continue;
        BodyState now{id, gd::rigid_part(node.get_global_transform())};
        if (has_settled(body, now.transform, seconds)) node.set_sleeping(true);
        if (node.is_sleeping()) {
            now.mode = BodyState::Mode::resting;
        } else {
            now.velocity = gd::vector_of(node.get_linear_velocity());
            now.spin = gd::vector_of(node.get_angular_velocity());
            note_impact(body, now, seconds);
        }
        states.push_back(body.last = now);
        moved_.push_back(id);
    }
    return states;
}

// In Godot's own physics a body trembles for ever on a mesh of triangles.
bool GodotPhysics::has_settled(Moving& body, const Transform& now, double seconds) {
    const Rotation turn = body.still_at.rotation.inverse() * now.rotation;
    const bool has_moved = length(now.position - body.still_at.position) > 0.03 ||
                           length({turn.x, turn.y, turn.z}) > 0.02;
    if (has_moved || body.last.mode != BodyState::Mode::moving) {
        body.still_at = now;
        body.still_for = 0;
    }
    return (body.still_for += seconds) > 1.5;
}

void GodotPhysics::note_impact(const Moving& body, const BodyState& now, double seconds) {
    const Vec3 change = now.velocity - body.last.velocity;
    if (length(change) < least_impact + 10 * seconds) return;
    const std::vector<Contact> touching = contacts(now.id);
    if (touching.empty()) return;
    const Contact hardest = std::ranges::max(touching, {}, &Contact::force);
    const double speed = -dot(body.last.velocity, hardest.normal);
    if (speed < least_impact) return;
    impacts_.push_back(
        {.body = now.id,
         .other = hardest.other,
         .place = hardest.place,
         .normal = hardest.normal,
         .impulse = body.node.get().get_mass() * std::abs(dot(change, hardest.normal)),
         .speed = speed,
         .is_cosmetic = body.body.is_cosmetic});
}

std::vector<Contact> GodotPhysics::contacts(VolumeId body) const {
    const gd::RigidBody3D node = body_of(body);
    const gd::PhysicsDirectBodyState3D state =
        node ? gd::physics().body_get_direct_state(node.get_rid()) : gd::PhysicsDirectBodyState3D();
    std::vector<Contact> all;
    for (std::int64_t i = 0; state && i < state.get_contact_count(); ++i) {
        const double impulse = length(gd::vector_of(state.get_contact_impulse(i)));
        all.push_back({body, volume_of(state.get_contact_collider_object(i)),
                       gd::point_of(state.get_contact_local_position(i)),
                       normalized(gd::vector_of(state.get_contact_local_normal(i))),
                       impulse / std::max(state.get_step(), 1e-6)});
    }
    return all;
}

VolumeId GodotPhysics::volume_of(const gd::Object& collider) const {
    if (collider && collider.has_meta(fragment_meta))
        return collider.get_meta(fragment_meta).as<VolumeId>();
    return ground_.volume_of(collider);
}

gd::RigidBody3D GodotPhysics::body_of(VolumeId id) const {
    const auto found = bodies_.find(id);
    return found != bodies_.end() ? found->second.node.get() : gd::RigidBody3D();
}

void GodotPhysics::wake(std::span<const gd::RigidBody3D> others) {
    std::ranges::copy(ground_.take_changes(), std::back_inserter(changes_));
    if (changes_.empty()) return;
    const auto wake_if_near = [&](const gd::RigidBody3D& node, double radius) {
        if (!node || !node.is_sleeping()) return;
        const WorldPos at = gd::point_of(node.get_global_position());
        const auto is_near = [&](Sphere it) { return length(it.centre - at) < it.radius + radius; };
        if (std::ranges::any_of(changes_, is_near)) node.set_sleeping(false);
    };
    constexpr double usual_radius = 2;
    for (const gd::RigidBody3D& node : others) wake_if_near(node, usual_radius);
    for (const auto& [id, body] : bodies_) wake_if_near(body.node.get(), body.radius);
    changes_.clear();
}

}  // namespace karst::godot
