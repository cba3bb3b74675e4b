#pragma once

#include <karst/world.hpp>

#include "engine/values.hpp"

// The game's own characters, as Karst sees them.
namespace karst::godot {

/// Around a body's first CollisionShape3D; that of a person if it has none.
Capsule capsule_of(const gd::Node3D& body);

/// Moves a character up out of rock that has buried it, as a save or a server may have.
void lift_out_of_rock(const gd::Node3D& body, const World& world);

}  // namespace karst::godot
