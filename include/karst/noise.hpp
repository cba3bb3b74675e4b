#pragma once

#include <karst/export.h>
#include <cstdint>
#include <span>

// Smooth gradient noise with the same bits on every machine. It is 0 wherever all coordinates are
// whole, never beyond ±1 on a plane or ±1.5 in space, and changes by at most `noise_steepness` in
// a unit. Coordinates must be within ±10¹⁵.
namespace karst {

inline constexpr double noise_steepness = 5;

KARST_API float noise(std::uint64_t seed, double x, double z);
KARST_API float noise(std::uint64_t seed, double x, double y, double z);

/// Adds `amplitude` times the same at every point of a grid, many times as fast. `out` runs along
/// X, then Y, then Z, and has room for all.
KARST_API void add_noise(std::uint64_t seed, std::span<const double> xs, std::span<const double> zs,
                         float amplitude, std::span<float> out);
KARST_API void add_noise(std::uint64_t seed, std::span<const double> xs, std::span<const double> ys,
                         std::span<const double> zs, float amplitude, std::span<float> out);

}  // namespace karst
