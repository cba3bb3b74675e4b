#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <karst/scene.hpp>
#include <span>

#include "editor/document.hpp"

namespace karst::editor {

/// What a new level's one terrain is made from.
struct NewLevelDef {
    static constexpr double least_width = 32, most_width = 4096;

    Preset preset = Preset::hills;
    std::filesystem::path heightmap = {};  ///< If it is given, it takes the place of the preset.
    double width = 256;                    ///< Metres.
    std::int64_t seed = 1;
};

/// In the order of Preset.
inline constexpr std::array<const char*, 5> preset_names = {"Flat", "Hills", "Mountains", "Canyon",
                                                            "Island"};

/// A terrain, with a palette and types of plant to start from. Its paths are relative to `file`,
/// which is not written.
Result<Scene> new_level(const NewLevelDef& def, const std::filesystem::path& file);

/// Whether a level can start there: it is a TOML file that has no keys, or a free name for one.
bool is_blank_level(const std::filesystem::path& file);
/// Reads a scene to edit. A blank file gives a new level, after any comments that it has.
Result<Scene> read_level(const std::filesystem::path& file);

/// The height keys of a terrain of that size. They leave rock to dig in under the ground, and room
/// to build in over it.
Keys height_keys(const Heightmap& map, Vec3 size);
/// The keys of a terrain that is `width` metres wide: its size, its heights and its cover.
Keys heightmap_terrain_keys(const Heightmap& map, double width,
                            std::span<const MaterialDef> palette);

}  // namespace karst::editor
