#pragma once

#include <set>

#include "engine/values.hpp"

namespace karst::godot {

/// Knows the game's nodes that a world must serve: its bodies, navigation agents and suns.
class SceneWatcher {
public:
    /// Looks at all that is in the world's viewport now.
    void start(const gd::Node3D& world);
    /// For each node that enters the tree later.
    void consider(const gd::Node& node);

    std::vector<gd::CharacterBody3D> characters() {
        return present<gd::CharacterBody3D>(characters_);
    }
    /// Without Karst's own.
    std::vector<gd::RigidBody3D> rigid_bodies() { return present<gd::RigidBody3D>(rigid_bodies_); }
    std::vector<gd::NavigationAgent3D> agents() { return present<gd::NavigationAgent3D>(agents_); }
    std::vector<gd::DirectionalLight3D> suns() { return present<gd::DirectionalLight3D>(suns_); }

private:
    using Ids = std::set<std::uint64_t>;

    template <class T>
    static std::vector<T> present(Ids& ids) {
        std::vector<T> nodes;
        std::erase_if(ids, [&](std::uint64_t id) {
            const T node = gd::object_of<T>(id);
            if (!node || !node.is_inside_tree()) return true;
            nodes.push_back(node);
            return false;
        });
        return nodes;
    }
    void consider_all(const gd::Node& node);

    gd::Node3D world_;
    Ids characters_, rigid_bodies_, agents_, suns_;
};

}  // namespace karst::godot
