#include "nodes/viewers.hpp"

#include "physics/characters.hpp"

namespace karst::godot {
namespace {

// Bodies go by their instance ids, which are greater.
constexpr std::uint64_t visuals_key = 0, collision_key = 1;
constexpr double body_distance = 10;

}  // namespace

gd::Node3D Viewers::camera_of(const Instance& owner) {
    if (gd::is_editor())
        return gd::singleton<gd::EditorInterface>().get_editor_viewport_3d(0).get_camera_3d();
    auto given = owner.get<gd::Node3D>("viewer");
    if (given && given.is_inside_tree()) return given;
    return owner.self<gd::Node>().get_viewport().get_camera_3d();
}

bool Viewers::update(World& world, const Instance& owner, SceneWatcher& scene) {
    for (auto& [key, viewer] : viewers_) viewer.is_wanted = false;
    const auto place_of = [](const gd::Node3D& node) {
        return gd::point_of(node.get_global_position());
    };
    bool has_made = false;
    if (const gd::Node3D camera = camera_of(owner)) {
        keep(world, visuals_key,
             {place_of(camera), owner.get<double>("view_distance"),
              owner.get<double>("detail_distance")});
        const auto reach = owner.get<double>("collision_distance");
        if (reach > 0 && !gd::is_editor())
            has_made |= keep(world, collision_key, ViewerDef::character(place_of(camera), reach));
    }
    if (!gd::is_editor()) {
        std::vector<Capsule> capsules;
        for (const gd::CharacterBody3D& body : scene.characters()) {
            if (!viewers_.contains(body.id())) lift_out_of_rock(body, world);
            has_made |= keep(world, body.id(), ViewerDef::character(place_of(body), body_distance));
            capsules.push_back(capsule_of(body));
        }
        static_cast<void>(world.set_characters(capsules));
        for (const gd::RigidBody3D& body : scene.rigid_bodies())
            has_made |= keep(world, body.id(), ViewerDef::character(place_of(body), body_distance));
    }
    std::erase_if(viewers_, [&](const auto& entry) {
        return !entry.second.is_wanted && world.remove_viewer(entry.second.id);
    });
    return has_made;
}

std::vector<Sphere> Viewers::take_urgent() {
    std::vector<Sphere> urgent = std::exchange(jumps_, {});
    for (const auto& [key, viewer] : viewers_) {
        if (key > collision_key) urgent.push_back({viewer.def.position, body_distance / 3});
    }
    return urgent;
}

bool Viewers::keep(World& world, std::uint64_t key, const ViewerDef& def) {
    auto found = viewers_.find(key);
    bool has_jumped = found == viewers_.end();
    if (has_jumped) {
        const Result<ViewerId> id = world.add_viewer(def);
        if (!id) return false;
        found = viewers_.emplace(key, Viewer{*id, def}).first;
    }
    Viewer& viewer = found->second;
    viewer.is_wanted = true;
    const ViewerDef old = std::exchange(viewer.def, def);
    if (old.view_distance != def.view_distance || old.detail_distance != def.detail_distance) {
        static_cast<void>(world.set_viewer(viewer.id, def));
    } else if (old.position != def.position) {
        static_cast<void>(world.move_viewer(viewer.id, def.position));
        // A body must not outrun its ground. A camera may.
        const Result<bool> is_ready = key > collision_key
                                          ? world.is_ready({def.position, body_distance / 3})
                                          : Result<bool>(true);
        has_jumped = is_ready && !*is_ready;
    }
    if (def.collision && has_jumped) jumps_.push_back({def.position, def.detail_distance});
    return def.collision && has_jumped && world.make_ready(viewer.id);
}

}  // namespace karst::godot
