#pragma once

#include <karst/export.h>
#include <cstdint>
#include <span>

// Noise is 0 wherever all coordinates are whole numbers. Coordinates must be within ±10¹⁵.
namespace karst {

/// The most that `noise` changes over one unit of its coordinates.
inline constexpr double noise_steepness = 5;

/// 2D gradient noise within ±1, with the same bits on every machine.
KARST_API float noise(std::uint64_t seed, double x, double z);
/// 3D gradient noise within ±1.5, with the same bits on every machine.
KARST_API float noise(std::uint64_t seed, double x, double y, double z);

/// Adds `amplitude` × noise to `out` at every point of a 2D grid, many times as fast as calling
/// `noise`. `out` runs along X, then Z, and must have room for all points.
KARST_API void add_noise(std::uint64_t seed, std::span<const double> xs, std::span<const double> zs,
                         float amplitude, std::span<float> out);
/// The same for a 3D grid. `out` runs along X, then Y, then Z.
KARST_API void add_noise(std::uint64_t seed, std::span<const double> xs, std::span<const double> ys,
                         std::span<const double> zs, float amplitude, std::span<float> out);

}  // namespace karst
