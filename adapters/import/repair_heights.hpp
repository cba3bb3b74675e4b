#pragma once

#include <karst/ground.hpp>

// Both take time in proportion to the samples.
namespace karst::formats {

/// Gives each sample that is not a number a value between those around its void. At least one
/// sample must be a number.
void fill_voids(Heightmap& map);

/// Turns the terraces that rounding to whole numbers has left into slopes. No sample moves by as
/// much as half a unit, and only those on terraces that are one unit apart move at all.
void smooth_steps(Heightmap& map);

}  // namespace karst::formats
