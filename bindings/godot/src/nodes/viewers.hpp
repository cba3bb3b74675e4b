#pragma once

#include <karst/world.hpp>

#include "engine/instance.hpp"
#include "nodes/scene_watcher.hpp"

namespace karst::godot {

/// Keeps a viewer at the camera of a KarstWorld, and collision around each of the game's bodies.
class Viewers {
public:
    /// The node that a KarstWorld draws around, or null.
    static gd::Node3D camera_of(const Instance& owner);

    /// True if it has made collision at once, since a viewer is new or has jumped.
    bool update(World& world, const Instance& owner, SceneWatcher& scene);

    /// Where collision must not wait: around the game's bodies, and a viewer that is new.
    std::vector<Sphere> take_urgent();

private:
    struct Viewer {
        ViewerId id;
        ViewerDef def;
        bool is_wanted = true;
    };

    bool keep(World& world, std::uint64_t key, const ViewerDef& def);

    std::map<std::uint64_t, Viewer> viewers_;
    std::vector<Sphere> jumps_;
};

}  // namespace karst::godot
