#pragma once

#include <filesystem>
#include <string>

#include <karst/layout.hpp>
#include <karst/result.hpp>

// Where a world is saved if the user names no place, as text for SaveDef::place.
namespace karst::game {

/// For the scene in `file`. Each path has a save of its own. A path that has none takes over that
/// of a scene with the same file name and the same ground which is no longer where it was.
Result<std::string> default_save(const std::filesystem::path& file, const Layout& layout);

/// For a scene that is built into the program.
Result<std::string> default_save_of_built_in(const std::string& name);

}  // namespace karst::game
