#pragma once

#include <cstdint>
#include <vector>

#include "field/chunk.hpp"

namespace karst::detail {

/// Smooth noise from −127 to 127 at each voxel of a box, laid out as in a GridView. A value depends
/// only on its voxel, the seed, the octaves and the wavelength, which each octave halves and which
/// stays at least a voxel.
std::vector<std::int8_t> brush_noise(std::uint32_t seed, double wavelength, int octaves,
                                     const VoxelBox& box);

}  // namespace karst::detail
