#pragma once

#include <karst/result.hpp>
#include <karst/shapes.hpp>

#include "engine/values.hpp"

namespace karst::godot {

/// Karst's shape for a Shape3D or a Mesh at a transform.
Result<Shape> shape_of(const gd::Resource& resource, const gd::Transform3D& transform);

}  // namespace karst::godot
