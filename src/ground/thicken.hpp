#pragma once

#include "field/brick_grid.hpp"

namespace karst::detail {

/// Moves the surface outward wherever the solid behind it is less than `thickness` cells through,
/// until it is that thick. The distances must reach half as far as that, and two cells more.
BrickGrid<float> thickened(const BrickGrid<float>& distances, float thickness);

}  // namespace karst::detail
