#pragma once

#include <optional>

#include <karst/shapes.hpp>

#include "field/frame.hpp"
#include "field/solid.hpp"

// The API's shapes, from world space into a volume's.
namespace karst::detail {

/// None for a stamp.
std::optional<Solid> to_solid(const Shape& shape, const Frame& frame);

WorldPos centre_of(const Shape& shape);
/// Of a ball around that point which holds it. It must be no stamp.
double radius_of(const Shape& shape);

/// The shortest turn from one unit vector to another that is not its opposite.
Rotation turn_between(Vec3 from, Vec3 to);
/// The level part of a direction. Straight up or down has none, and takes the default aim's.
Vec3 heading_of(Vec3 direction);
/// Lays a shape's Z axis along a unit vector, one way or the other, and keeps its X axis level.
Rotation turn_along(Vec3 aim);

}  // namespace karst::detail
