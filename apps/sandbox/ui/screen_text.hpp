#pragma once

#include <filesystem>
#include <karst/result.hpp>

namespace karst::sandbox {

/// Replaces `file` with the texts of the frame that ImGui has just drawn, for a program that drives
/// the window. The first line is `frame`. Each other is "LAYER LEFT RIGHT Y TEXT", in points. A
/// layer is one of ImGui's windows, and later ones lie on top.
Result<> write_screen_text(const std::filesystem::path& file, long frame);

}  // namespace karst::sandbox
