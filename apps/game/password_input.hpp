#pragma once

#include <filesystem>
#include <string>

#include <karst/result.hpp>

// Ways to a password that other users of the machine cannot see. Both refuse an empty one.
namespace karst::game {

/// The file's first line.
Result<std::string> read_password(const std::filesystem::path& file);

/// Asks at the terminal, and does not show what is typed.
Result<std::string> ask_for_password();

}  // namespace karst::game
