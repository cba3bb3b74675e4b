#pragma once

#include <karst/scene.hpp>
#include <span>

#include "editor/document.hpp"

// The volumes of a level's text, and those of its world.
namespace karst::editor {

/// The volumes as the editor's world has them: each with a palette of its own, so that the scene's
/// can change, and with nothing that falls.
std::vector<VolumeDef> shown_volumes(const Scene& scene);
/// -1 if there is none.
int index_of(const Document& document, std::string_view volume);

/// Equal for equal keys and values, however they are written.
std::string meaning_of(const scene::TomlValue* value,
                       std::span<const std::string_view> ignored = {});
/// Of all that a volume is made from, but for its name and, unless it copies the ground, its place.
std::string substance_of(const Document& document, int index);
/// The volume of `before` whose sculpting one of `after` has: itself, or what it was renamed from.
/// -1 if it is new.
int model_for(const Document& before, const Document& after, std::string_view volume);
/// Whether a terrain has come, gone or moved, or any volume is made from something else.
bool changes_ground(const Document& before, const Document& after);

Result<VolumeDef> with_sculpting(const World& world, std::string_view volume);
/// Adds `def` with the sculpting of `original`, which may be made from something else.
Result<> add_copy(World& world, const VolumeDef& def, const VolumeDef& original);
/// Moves and redefines the volume of that name, with its sculpting. That of a block or a model is
/// scaled if its size and its voxels both are.
Result<> redefine(World& world, const VolumeDef& def);
/// Moves each volume to where the scene has it.
Result<> place_volumes(World& world, const Scene& scene);

}  // namespace karst::editor
