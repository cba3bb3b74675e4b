#pragma once

#include <cstdint>
#include <filesystem>
#include <karst/result.hpp>
#include <string>
#include <string_view>
#include <vector>

// What a file browser shows, and what is typed into one.
namespace karst::editor {

struct FolderEntry {
    std::filesystem::path name;
    bool is_folder = false;
    std::uintmax_t bytes = 0;
};

/// Folders first, and then files, each by name in any case.
Result<std::vector<FolderEntry>> list_folder(const std::filesystem::path& folder);

/// The absolute path that a user in `folder` means. It may begin with ~, or stand in quotes.
std::filesystem::path typed_path(std::string_view text, const std::filesystem::path& folder);
/// Empty if the system names none.
std::filesystem::path home_folder();
/// In UTF-8.
std::string text_of(const std::filesystem::path& path);

// By the extension, in any case.
bool is_scene_file(const std::filesystem::path& file);
bool is_image_file(const std::filesystem::path& file);
bool is_heightmap_file(const std::filesystem::path& file);

}  // namespace karst::editor
