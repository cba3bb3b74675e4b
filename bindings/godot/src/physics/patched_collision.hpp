#pragma once

#include <optional>

#include "physics/static_collider.hpp"

namespace karst::godot {

/// While it lasts, the StaticBody3D of the game's ground collides only outside some boxes.
class PatchedCollision {
public:
    /// The boxes count as endless along Y.
    PatchedCollision(const gd::MeshInstance3D& ground, std::span<const Bounds> boxes);
    PatchedCollision(const PatchedCollision&) = delete;
    PatchedCollision& operator=(const PatchedCollision&) = delete;
    ~PatchedCollision();

private:
    std::uint64_t body_ = 0;
    std::optional<StaticCollider> rest_;
};

}  // namespace karst::godot
