#pragma once

#include <filesystem>
#include <karst/storage.hpp>
#include <map>
#include <optional>
#include <string>

#include "editor/document.hpp"

namespace karst::editor {

// A level on the disk: its scene, and beside that a folder with a folder for each sculpted volume.

struct LevelFiles {
    std::string text;
    std::map<std::filesystem::path, Bytes> sculpting;  ///< By their paths within the folder.
};

std::filesystem::path sculpting_folder_of(const std::filesystem::path& file);
/// The file's bytes, up to the size that a scene may have. None if it cannot be read.
std::optional<std::string> scene_text_in(const std::filesystem::path& file);
/// Whether a save as `file` would write over a scene or its sculpting.
bool would_replace_level(const std::filesystem::path& file);
/// A name that is safe on any system, and that no other volume has.
std::string folder_name_for(std::string_view volume);

/// How a scene in `folder` names the file.
std::string relative_name(const std::filesystem::path& file, const std::filesystem::path& folder);
/// Rewrites the paths of a scene that moves from one file to another.
Result<> move_paths(Document& document, const std::filesystem::path& from,
                    const std::filesystem::path& to);

/// All is written aside first, so that a save which is cut short has either changed nothing or can
/// be finished.
Result<> write_level(const std::filesystem::path& file, const LevelFiles& files);

}  // namespace karst::editor
