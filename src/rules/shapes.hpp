#pragma once

#include <span>

#include <karst/result.hpp>
#include <karst/shapes.hpp>

#include "field/frame.hpp"
#include "field/solid.hpp"

// The API's shapes, from world space into a volume's.
namespace karst::detail {

Result<> check_shapes(std::span<const Shape> shapes);
Result<> check_shape(const Capsule& capsule);

Solid to_solid(const Shape& shape, const Frame& frame);
Solid to_solid(const Capsule& capsule, const Frame& frame);

}  // namespace karst::detail
