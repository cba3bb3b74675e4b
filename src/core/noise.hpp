#pragma once

#include <cstdint>
#include <span>

namespace karst::detail {

/// No value of the noise is further from zero, and no second derivative along an axis.
inline constexpr double noise_limit = 1.0;
inline constexpr double noise_bend_limit = 24.0;

/// Adds `amplitude` × smooth gradient noise at every (x, z), row after row of `out`. The lattice
/// has a corner at each whole number. A value depends only on its own x, z and the seed.
void add_noise(std::uint64_t seed, std::span<const double> xs, std::span<const double> zs,
               float amplitude, std::span<float> out);

}  // namespace karst::detail
