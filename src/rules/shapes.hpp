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

}  // namespace karst::detail
