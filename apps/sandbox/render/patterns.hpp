#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace karst::sandbox {

/// The tiling textures. They have no colour of their own: each varies a material's mean colour.
/// `plain` is soft noise, which also shapes the clouds and the patchiness of wide ground.
enum class Pattern { plain, grass, dirt, stone, gold, sand, snow };

inline constexpr int pattern_count = 7;
inline constexpr int pattern_side = 512;  ///< Texels.
/// Metres after which every use of a pattern in the ground's shader repeats.
inline constexpr double pattern_period = 256;

/// `plain` for a name that it does not know.
Pattern find_pattern(std::string_view name);

/// Four bytes a texel, each with a mean of 128: brightness, warmth, and the slope along each axis.
std::vector<std::uint8_t> paint(Pattern pattern);

}  // namespace karst::sandbox
