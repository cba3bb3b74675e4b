#pragma once

#include <span>

#include "erosion/height_field.hpp"

// A slope is a rise over a run.
namespace karst::detail {

/// Moves ground downhill until none is steeper than `slope`, or than its limits hold it.
void add_slumping(Stages& stages, const SharedHeights& field, float slope);

/// A moment of that, in which no column moves further than `most` times its weight.
void slump_once(HeightField& field, float slope, float most, std::span<const float> weights);

}  // namespace karst::detail
