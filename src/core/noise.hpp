#pragma once

#include <karst/noise.hpp>

namespace karst::detail {

/// No value of the noise on a plane is further from zero.
inline constexpr double noise_limit = 1.0;
/// Nor any second derivative along an axis, on a plane or in space.
inline constexpr double noise_bend_limit = 24.0;

}  // namespace karst::detail
