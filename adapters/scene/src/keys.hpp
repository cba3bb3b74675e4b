#pragma once

#include <karst/layout.hpp>
#include <karst/scene.hpp>

#include "scene/table.hpp"

// The field table gives most keys. The readers here add the others, such as files, and the defaults
// that only scenes have.
namespace karst::scene {

using Names = std::span<const std::string_view>;
using Skipped = std::initializer_list<std::string_view>;

inline constexpr Range depths{0, max_coordinate, "m"};

/// Reads a key for each field of the record, but for its alternatives. It does not finish the
/// table.
void read_fields(Table& table, const FieldRef& record, Names materials = {}, Skipped skipped = {});
/// The same for the record at `path`, which must be there.
void read_part(Table& table, VolumeDef& volume, const std::string& path, Names materials = {},
               Skipped skipped = {});

/// The materials that `owner` lists, which may be none.
std::vector<MaterialDef> read_palette(Table& owner);
void read_foliage(Table& owner, VolumeDef& volume, Names materials);
/// The keys that only a terrain has. It finishes the table.
void read_terrain(Table& table, VolumeDef& volume, Names materials);
void read_formula_maps(Table& owner, VolumeDef& volume);
/// Reports a mistake in a terrain's formulas or its biomes where the file has it.
void check_formula_keys(Table& table, const VolumeDef& volume, Names materials);
void read_patch(Table& table, VolumeDef& volume, Names materials);

void read_object(Table& table, VolumeDef& volume, Names materials);
/// All keys of a mesh but its file.
MeshSolid& read_fit(Table& table, VolumeDef& volume);
/// Whether it is a patch that names no ground of its own.
bool lacks_ground(Table& table, const VolumeDef& volume);
/// Gives a terrain the heights of the mesh. A fault is on the line of `key`.
void copy_terrain(Table& table, std::string_view key, const TriangleMesh& mesh, VolumeDef& volume);
/// The file of the key `mesh`. Null after any fault.
std::shared_ptr<const TriangleMesh> load_mesh(Table& table, const std::filesystem::path& file);

/// Checks the table `editor` of each thing and takes it out, so that no game reads it.
void take_editor_keys(TomlValue& top, Document& document);
void read_sky(Table& table, SkyDef& sky);

/// They last as long as `materials`.
std::vector<std::string_view> names_of(std::span<const MaterialDef> materials);
/// Reports a fault on the line of `key` unless `name` is one of `materials`.
void check_material(Table& table, std::string_view key, std::string_view name, Names materials);

}  // namespace karst::scene
