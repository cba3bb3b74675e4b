#pragma once

#include <array>
#include <string_view>
#include <vector>

#include <karst/world.hpp>

namespace karst::game {

/// In the order of Tool.
inline constexpr std::array<std::string_view, 8> tool_names = {"dig",  "build", "paint", "sculpt",
                                                               "undo", "redo",  "enter", "leave"};
/// In the order of Brush.
inline constexpr std::array<std::string_view, 10> brush_names = {
    "raise", "lower", "smooth", "flatten", "noise", "ramp", "amount", "erode", "slump", "terrace"};

/// Of all palettes, each once, in the order of their volumes. They last as long as those.
std::vector<std::string_view> material_names(const World& world);

}  // namespace karst::game
