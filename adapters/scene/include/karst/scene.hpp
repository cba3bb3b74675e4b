#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include <karst/smoke.hpp>
#include <karst/world.hpp>

namespace karst {

/// What a player can do besides using their tool.
enum class Act { grenade, smoke_grenade, shot, boulder };

/// How a game should show digs and blasts. Models and sounds are names that it knows, or files from
/// the scene's folder.
struct EffectsDef {
    int chip_count = 14;         ///< Of one dig. A blast throws more.
    double chip_lifetime = 1.6;  ///< Seconds.
    std::string chip_model = "chip";
    std::string tool_model = "pick";  ///< Empty for none.
    double volume = 0.8;              ///< Of all sounds, 0 to 1.
    std::vector<std::string> blast_sounds;
    Sounds fallback_sounds;  ///< Of a material that has none.
};

/// What a scene file holds.
struct Scene {
    Layout layout;
    std::optional<WorldPos> spawn;  ///< A player's feet. None: on the ground in the first volume.
    double spawn_radius = 0;        ///< A server's players start up to so many metres from there.
    DiggerDef digger = {.may_build = true, .may_paint = true, .may_sculpt = true};
    /// Those that players may do.
    std::vector<Act> acts = {Act::grenade, Act::smoke_grenade, Act::shot, Act::boulder};
    SmokeDef smoke;                ///< Of a smoke grenade, and of a cloud that says no other.
    std::vector<CloudDef> clouds;  ///< For the authority to add at the start.
    EffectsDef effects;
    /// For the WorldOptions of the program that runs the scene.
    int history_steps = WorldOptions{}.history_steps;
    std::int64_t max_edit_voxels = WorldOptions{}.max_edit_voxels;
    /// The game's own ground, which patches stand in for; or null.
    std::shared_ptr<const TriangleMesh> ground;
    std::vector<WorldPos> creatures;    ///< Where the feet of each start.
    std::string text;                   ///< The TOML that it was read from.
    std::vector<std::string> warnings;  ///< Of what its models name, and is missing.
};

/// Reads a TOML scene and the files that it names, or a pack. Errors give file and line.
Result<Scene> read_scene(const std::filesystem::path& file);

/// The same for text in memory, as if it were the content of `file`.
Result<Scene> parse_scene(std::string_view text, const std::filesystem::path& file);

/// BakeOptions::data with which read_scene finds in a pack all that is not of the layout.
std::map<std::string, Bytes> pack_data(const Scene& scene);

}  // namespace karst
