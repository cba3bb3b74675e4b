#pragma once

#include <karst/world.hpp>

#include "engine/values.hpp"

// Godot's values as the data of a world's save.
namespace karst::godot {

/// Nil erases the key. It refuses what would mean nothing in the next run, such as an object.
Result<> write_value(World& world, const std::string& key, const gd::Variant& value);
/// Nil if the save lacks the key.
Result<gd::Variant> read_value(const World& world, const std::string& key);

}  // namespace karst::godot
