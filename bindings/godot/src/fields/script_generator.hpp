#pragma once

#include <karst/generator.hpp>

#include "engine/class_info.hpp"

namespace karst::godot {

/// Calls the script of a KarstGenerator, on any thread.
Result<std::shared_ptr<const Generator>> script_generator(const gd::Resource& resource,
                                                          std::span<const MaterialDef> palette);

void describe_generator(ClassList& classes);

}  // namespace karst::godot
