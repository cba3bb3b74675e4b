#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include <karst/smoke.hpp>
#include <karst/world.hpp>

namespace karst {

/// What a player can do besides using their tool.
enum class Act {
    grenade,        ///< Throw a grenade, which explodes.
    smoke_grenade,  ///< Throw a grenade that makes a cloud of Scene::smoke.
    shot,           ///< Fire a bullet.
    boulder,        ///< Drop a boulder, which is a destructible object.
};

/// How a game should show digs and blasts. Models and sounds are names that the game knows, or
/// files in the scene's folder.
struct EffectsDef {
    int chip_count = 14;                    ///< Rock chips thrown by one dig. A blast throws more.
    double chip_lifetime = 1.6;             ///< Seconds.
    std::string chip_model = "chip";        ///< The model of one flying chip.
    std::string tool_model = "pick";        ///< The model in the player's hand. Empty: none.
    double volume = 0.8;                    ///< The loudness of all sounds, 0 to 1.
    std::vector<std::string> blast_sounds;  ///< The game picks one for each explosion.
    Sounds fallback_sounds;                 ///< For a material that has no sounds of its own.
};

/// How a game should light the scene. Colours are sRGB, from 0 to 1.
struct SkyDef {
    static constexpr double max_sun_strength = 10;  ///< The limit of `sun_strength`.

    /// Towards the sun, of any length above 0. With the sun under the horizon it is night.
    Vec3 sun_direction = {-0.72, 0.52, 0.42};
    std::array<double, 3> sun_colour = {1, 0.928, 0.816};  ///< Of its light.
    double sun_strength = 1;                               ///< 1 is a clear day.
    /// Metres of fog that hide 95% of what is behind them. Unset: only a thin haze.
    std::optional<double> fog_distance;
    std::array<double, 3> fog_colour = {0.809, 0.851, 0.891};  ///< Of fog, haze and the horizon.

    /// Compares all fields.
    friend bool operator==(const SkyDef&, const SkyDef&) = default;
};

/// What a scene file holds. Only `layout` goes to World::create; the game applies the rest.
struct Scene {
    static constexpr std::size_t max_hint_bytes = 500;  ///< The limit of `hint`.

    Layout layout;  ///< The volumes, materials, protected regions and water.
    /// Where a player's feet start. Unset: on the ground of the first volume.
    std::optional<WorldPos> spawn;
    double spawn_radius = 0;  ///< A server's players start up to this many metres from `spawn`.
    /// The tool and rules that each player starts with.
    DiggerDef digger = {.may_build = true, .may_paint = true, .may_sculpt = true};
    /// What players may do besides using their tool.
    std::vector<Act> acts = {Act::grenade, Act::smoke_grenade, Act::shot, Act::boulder};
    SmokeDef smoke;  ///< For smoke grenades, and the defaults for `clouds`.
    /// For the server or the single-player game to add at the start.
    std::vector<CloudDef> clouds;
    EffectsDef effects;                                ///< Chips, tool model and sounds.
    int history_steps = WorldOptions{}.history_steps;  ///< For WorldOptions::history_steps.
    /// For WorldOptions::max_edit_voxels.
    std::int64_t max_edit_voxels = WorldOptions{}.max_edit_voxels;
    /// The game's own mesh ground, parts of which patches replace; or null.
    std::shared_ptr<const TriangleMesh> ground;
    std::vector<WorldPos> creatures;  ///< Where each creature's feet start.
    std::string text;                 ///< The TOML that it was read from.
    /// A line for each file that a model names, but that is missing.
    std::vector<std::string> warnings;
    std::string hint;                 ///< One thing for a new player to try, as plain text.
    std::optional<WorldPos> look_at;  ///< What a player first looks at.
    SkyDef sky;                       ///< The sun and the fog.
};

/// Reads a TOML scene and the files that it names, or a pack. Errors give file and line.
Result<Scene> read_scene(const std::filesystem::path& file);

/// Like read_scene for TOML text in memory. Relative paths and errors refer to `file`.
Result<Scene> parse_scene(std::string_view text, const std::filesystem::path& file);

/// Returns the BakeOptions::data that lets read_scene restore the rest of the scene, besides its
/// layout, from a pack.
std::map<std::string, Bytes> pack_data(const Scene& scene);

}  // namespace karst
