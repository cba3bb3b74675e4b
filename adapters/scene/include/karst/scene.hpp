#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include <karst/digger.hpp>
#include <karst/layout.hpp>
#include <karst/result.hpp>

namespace karst {

/// What a scene file holds.
struct Scene {
    Layout layout;
    std::optional<WorldPos> spawn;  ///< A player's feet. None: on the ground in the first volume.
    DiggerDef digger;
};

/// Reads a TOML scene and the files that it names. Errors give file and line.
Result<Scene> read_scene(const std::filesystem::path& file);

/// The same for text in memory, as if it were the content of `file`.
Result<Scene> parse_scene(std::string_view text, const std::filesystem::path& file);

}  // namespace karst
