#pragma once

#include <karst/noise.hpp>

namespace karst::detail {

/// No value of the noise on a plane is further from zero.
inline constexpr double noise_limit = 1.0;
/// The same in space.
inline constexpr double noise_limit_in_space = 1.5;
/// Nor any second derivative along an axis, on a plane or in space.
inline constexpr double noise_bend_limit = 24.0;

/// As add_noise, with the same bits, where point i has item i of each list. It is quick while
/// neighbours mostly share a cell of the lattice.
void add_noise_at_points(std::uint64_t seed, std::span<const double> xs, std::span<const double> zs,
                         float amplitude, std::span<float> out);
void add_noise_at_points(std::uint64_t seed, std::span<const double> xs, std::span<const double> ys,
                         std::span<const double> zs, float amplitude, std::span<float> out);

}  // namespace karst::detail
