#pragma once

#include "engine/class_info.hpp"

namespace karst::godot {

/// Makes a class known to Godot. `info` must last until it is unregistered.
void register_class(const ClassInfo& info);
void unregister_class(const ClassInfo& info);
/// Gives the editor's help a page for it.
void add_help_page(const ClassInfo& info);

}  // namespace karst::godot
