#pragma once

#include <cstring>
#include <optional>

#include <karst/shapes.hpp>
#include <karst/storage.hpp>

namespace karst::godot {

/// Where a player is. A client reports that, and the server sends it to teleport them.
struct Placement {
    Capsule body;
    WorldPos eye;
    /// How many teleports the sender knows of. A report from before the last is ignored.
    std::uint64_t teleports = 0;

    /// Every machine that Godot runs on is little-endian.
    ByteView bytes() const { return std::as_bytes(std::span(this, 1)); }
    static std::optional<Placement> from(ByteView bytes) {
        if (bytes.size() != sizeof(Placement)) return {};
        Placement placement;
        std::memcpy(&placement, bytes.data(), sizeof placement);
        return placement;
    }
};

}  // namespace karst::godot
