#include "nodes/scene_watcher.hpp"

#include "physics/godot_physics.hpp"

namespace karst::godot {

void SceneWatcher::start(const gd::Node3D& world) {
    world_ = world;
    consider_all(world.get_viewport());
}

void SceneWatcher::consider_all(const gd::Node& node) {
    if (node.is_inside_tree()) consider(node);
    for (std::int64_t i = 0; i < node.get_child_count(); ++i) consider_all(node.get_child(i));
}

void SceneWatcher::consider(const gd::Node& node) {
    Ids* const ids = node.as<gd::CharacterBody3D>()      ? &characters_
                     : node.as<gd::RigidBody3D>()        ? &rigid_bodies_
                     : node.as<gd::NavigationAgent3D>()  ? &agents_
                     : node.as<gd::DirectionalLight3D>() ? &suns_
                                                         : nullptr;
    if (ids != nullptr && !node.has_meta(fragment_meta) &&
        node.get_viewport().find_world_3d() == world_.get_world_3d())
        ids->insert(node.id());
}

}  // namespace karst::godot
