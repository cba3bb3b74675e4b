#pragma once

#include <filesystem>
#include <karst/result.hpp>
#include <vector>

// The levels that the user has opened or saved. `list` is a text file with a path on each line.
namespace karst::editor {

inline constexpr std::size_t max_recent_files = 10;

/// The latest first, and only those that are there.
std::vector<std::filesystem::path> recent_files(const std::filesystem::path& list);
Result<> add_recent_file(const std::filesystem::path& list, const std::filesystem::path& file);

}  // namespace karst::editor
