#pragma once

#include <string_view>

// The words for enumerators that several files need, in the order of each enum.
namespace karst::web {

inline constexpr std::string_view brush_words[] = {
    "raise", "lower", "smooth", "flatten", "noise", "ramp", "amount", "erode", "slump", "terrace"};
inline constexpr std::string_view tool_words[] = {"dig",  "build", "paint", "sculpt",
                                                  "undo", "redo",  "enter", "leave"};
inline constexpr std::string_view phase_words[] = {"idle", "expanding", "sustained", "dissipating",
                                                   "finished"};
inline constexpr std::string_view delivery_words[] = {"reliable", "unreliable"};

}  // namespace karst::web
