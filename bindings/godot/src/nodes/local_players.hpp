#pragma once

#include <karst/world.hpp>

#include "engine/values.hpp"

namespace karst::godot {

class DiggerNode;

/// Tells which of a save's players each of this machine's own diggers is.
class LocalPlayers {
public:
    /// The owner id of `digger`, which is one of `all`. It keeps that while it is in the scene. A
    /// new digger takes over from the absent player that it is most like.
    std::string id_of(const DiggerNode& digger, std::vector<DiggerNode*> all, World& world);

private:
    /// For each player, the instance id of their latest digger.
    std::vector<std::uint64_t> diggers_;
};

}  // namespace karst::godot
