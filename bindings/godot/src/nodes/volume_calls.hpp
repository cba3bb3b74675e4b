#pragma once

#include "nodes/world_node.hpp"

// The methods of a KarstVolume that need a running world.
namespace karst::godot {

/// `call` takes the world and the volume's id, and gives a reply.
template <class Call>
gd::Dictionary with_volume(VolumeNode& node, const Call& call, bool is_change = false) {
    if (node.world() == nullptr)
        return reply_of(Error{ErrorCode::not_found, "the volume is not under a KarstWorld"});
    const auto find = [&](World& world) {
        const std::optional<Volume> volume = world.volume(node.state.name);
        if (!volume) return reply_of(Error{ErrorCode::not_found, "the world lacks the volume"});
        return call(world, *volume);
    };
    return is_change ? node.world()->with_authority(find) : node.world()->with_world(find);
}

template <class Call>
gd::Dictionary change_volume(VolumeNode& node, const Call& call) {
    return with_volume(node, call, true);
}

void describe_volume_calls(ClassInfo& volume, ClassInfo& terrain);
void describe_ground_calls(ClassList& classes, ClassInfo& volume, ClassInfo& terrain);

}  // namespace karst::godot
