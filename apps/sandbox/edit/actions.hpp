#pragma once

#include <array>

#include "sandbox/edit/editor_context.hpp"

namespace karst::sandbox::edit {

enum class Addition {
    terrain,
    tiles,
    block,
    object,
    patch,
    interior,
    ground_copy,
    cloud,
    spawn,
    creature,
    sea,
    lake,
    spring,
    drain
};
inline constexpr std::array<const char*, 14> addition_names = {"Terrain",
                                                               "Terrain of tiles",
                                                               "Block",
                                                               "Destructible block",
                                                               "Patch",
                                                               "Interior",
                                                               "Copy of the scene's ground",
                                                               "Smoke",
                                                               "Player's spawn",
                                                               "Creature",
                                                               "Sea",
                                                               "Lake",
                                                               "Spring",
                                                               "Drain"};

/// The centre for a terrain of that width, east of all others.
Vec3 free_land(const EditorContext& context, double width);
/// `at` is on the ground. Terrains go beside those that there are. These all report to the context.
bool add_thing(EditorContext& context, Addition what, WorldPos at);
/// A heightmap as a terrain, or a model as a mesh volume.
bool import_file(EditorContext& context, const std::filesystem::path& file, WorldPos at);
/// Whether the file can take the place of the thing's ground.
bool takes_file(const SceneItem* thing, const std::filesystem::path& file);
bool import_again(EditorContext& context, const SceneItem& thing,
                  const std::filesystem::path& file);

// These do nothing unless something suitable is selected.
void make_destructible(EditorContext& context);
/// Adds a terrain that copies the top of the model, at its own place and scale.
bool copy_as_ground(EditorContext& context);

}  // namespace karst::sandbox::edit
