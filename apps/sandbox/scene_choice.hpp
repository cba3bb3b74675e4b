#pragma once

#include <filesystem>
#include <karst/scene.hpp>
#include <string>
#include <vector>

#include "game/hosted_scene.hpp"

namespace karst::sandbox {

/// A scene that can be opened: one in the program, or a file.
struct SceneChoice {
    static SceneChoice of_file(const std::filesystem::path& file);
    static SceneChoice valley();

    Result<Scene> read(const game::SaveDef& save = {}) const;
    /// The comment with which it opens.
    std::string about() const;
    /// Its file; for one that is built in, a name that is free among the user's own scenes.
    Result<std::filesystem::path> file_to_edit() const;
    bool is_baked() const;

    std::string name;
    std::filesystem::path file;  ///< Empty if it is built in.
    std::string_view text;       ///< If it is built in.
};

std::vector<SceneChoice> built_in_scenes();
/// Those, the ones that are installed with the program, and the user's own.
std::vector<SceneChoice> find_scenes();

}  // namespace karst::sandbox
