#pragma once

#include <span>
#include <vector>

#include <karst/spline.hpp>

#include "field/base.hpp"
#include "ground/level_scale.hpp"

namespace karst::detail {

/// The height of the ground's top at each point of the splines, in metres; 0 where a point has its
/// own height or there is no ground. Beyond a side it is that of the side.
std::vector<double> survey_splines(std::span<const Spline> splines, const Base& ground,
                                   const LevelScale& gauge);

/// The line through a spline's points. `ground` is its survey.
std::vector<SplineStation> trace_spline(const Spline& spline, std::span<const double> ground);

/// What the field table cannot check.
Result<> check_splines(std::span<const Spline> splines);

}  // namespace karst::detail
