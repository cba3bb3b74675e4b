#pragma once

// TOML scenes, for C. The rules at the top of karst.h hold here too.

#include <karst/karst.h>

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(modernize-use-using, readability-identifier-naming)

/// What a scene file holds; see karst::Scene.
typedef struct karst_scene karst_scene;

/// All of a scene that the game applies itself.
typedef struct karst_scene_contents {
    uint32_t size;            ///< The sizeof this struct.
    const karst_vec3* spawn;  ///< Where a player's feet start. Null: on the first volume's ground.
    double spawn_radius;      ///< A server's players start up to this many metres from there.
    const karst_setting* rules;  ///< For karst_digger_def::settings.
    size_t rule_count;           ///< The length of `rules`.
    /// What players may do besides using their tool.
    karst_flag may_throw_grenades, may_throw_smoke, may_shoot, may_drop_boulders;
    const karst_setting* smoke;     ///< For the karst_cloud_def::settings of smoke grenades.
    size_t smoke_count;             ///< The length of `smoke`.
    const karst_cloud_def* clouds;  ///< For karst_smoke_add, at the start.
    size_t cloud_count;             ///< The length of `clouds`.
    karst_optional_int history_steps, max_edit_voxels;  ///< For those fields of karst_world_def.
    const karst_vec3* creatures;                        ///< Where each creature's feet start.
    size_t creature_count;                              ///< The length of `creatures`.
    const char* text;                                   ///< The TOML that it was read from.
    const char* const* warnings;  ///< A line for each file that a model names but that is missing.
    size_t warning_count;         ///< The length of `warnings`.

    // Of effects; see karst::EffectsDef.
    int32_t chip_count;                   ///< Rock chips thrown by one dig.
    double chip_lifetime;                 ///< In seconds.
    const char *chip_model, *tool_model;  ///< Of a flying chip, and of what the player holds.
    double loudness;                      ///< Of all sounds, 0 to 1.
    const char* const* blast_sounds;      ///< The game picks one for each explosion.
    size_t blast_sound_count;             ///< The length of `blast_sounds`.
    const char* const* dig_sounds;        ///< For a material that has none of its own.
    size_t dig_sound_count;               ///< The length of `dig_sounds`.
    const char* const* build_sounds;      ///< The same for building.
    size_t build_sound_count;             ///< The length of `build_sounds`.

    const char* hint;           ///< One thing for a new player to try, as plain text; or empty.
    const karst_vec3* look_at;  ///< What a player first looks at, or null.

    // Of the sky; see karst::SkyDef.
    karst_vec3 sun_direction;  ///< Towards the sun, of any length above 0.
    karst_vec3 sun_colour;     ///< Red, green and blue in sRGB, from 0 to 1.
    double sun_strength;       ///< 1 is a clear day.
    double fog_distance;       ///< Metres of fog that hide 95%. 0: only a thin haze.
    karst_vec3 fog_colour;     ///< Red, green and blue in sRGB, from 0 to 1.
} karst_scene_contents;

/// Receives the contents of a scene.
typedef void (*karst_scene_contents_fn)(void* user, const karst_scene_contents* contents);

/// Reads a TOML scene and the files that it names, or a pack. Errors give file and line.
KARST_ADAPTER_API karst_status karst_scene_read(const char* file, karst_scene** scene);
/// The same for TOML text. Relative paths and errors refer to `file`.
KARST_ADAPTER_API karst_status karst_scene_parse(const char* text, const char* file,
                                                 karst_scene** scene);
/// Frees a scene.
KARST_ADAPTER_API void karst_scene_destroy(karst_scene* scene);
/// Makes a copy of its layout, for karst_world_def::layout.
KARST_ADAPTER_API karst_status karst_scene_layout(const karst_scene* scene, karst_layout** layout);
/// Makes a model of the game's own ground, which patches replace parts of; or gives null.
KARST_ADAPTER_API karst_status karst_scene_ground(const karst_scene* scene, karst_model** model);
/// Gives `take` the rest of the scene.
KARST_ADAPTER_API karst_status karst_scene_describe(const karst_scene* scene,
                                                    karst_scene_contents_fn take, void* user);
/// Visits the karst_bake_options::files by which a pack restores the rest of the scene.
KARST_ADAPTER_API karst_status karst_scene_pack_files(const karst_scene* scene,
                                                      karst_pack_file_fn visit, void* user);

// NOLINTEND(modernize-use-using, readability-identifier-naming)

#ifdef __cplusplus
}
#endif
