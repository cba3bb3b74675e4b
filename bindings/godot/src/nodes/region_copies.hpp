#pragma once

#include <karst/region_copy.hpp>

#include "engine/class_info.hpp"

namespace karst::godot {

/// A KarstRegionCopy.
struct CopyObject : Instance {
    static constexpr const char* class_name = "KarstRegionCopy";
    RegionCopy copy;
};

/// Adds that class, and the world's method that makes one.
void describe_region_copies(ClassList& classes, ClassInfo& world);

}  // namespace karst::godot
