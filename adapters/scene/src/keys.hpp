#pragma once

#include <karst/layout.hpp>

#include "scene/table.hpp"

// One reader for each kind of table. World::create checks ranges too, but knows no line.
namespace karst::scene {

using Names = std::span<const std::string_view>;

inline constexpr Range depths{0, max_coordinate};

/// The materials that `owner` lists, which may be none.
std::vector<MaterialDef> read_palette(Table& owner);
void read_foliage(std::span<Table> tables, VolumeDef& volume, Names materials);
/// The keys that only a terrain has. It finishes the table.
void read_terrain(Table& table, VolumeDef& volume, Names materials);
void read_patch(Table& table, VolumeDef& volume, Names materials);

void read_object(Table& table, VolumeDef& volume, Names materials);
void read_shape(Table& table, std::string_view key, BlockShape& shape);
/// All keys of a mesh but its file.
MeshSolid read_fit(Table& table, const VolumeDef& volume);
/// Whether it is a patch that names no ground of its own.
bool lacks_ground(Table& table, const VolumeDef& volume);
/// Gives a terrain the heights of the mesh. A fault is on the line of `key`.
void copy_terrain(Table& table, std::string_view key, const TriangleMesh& mesh, VolumeDef& volume);
/// The file of the key `mesh`. Null after any fault.
std::shared_ptr<const TriangleMesh> load_mesh(Table& table, const std::filesystem::path& file);

/// They last as long as `materials`.
std::vector<std::string_view> names_of(std::span<const MaterialDef> materials);
/// Reports a fault on the line of `key` unless `name` is one of `materials`.
void check_material(Table& table, std::string_view key, std::string_view name, Names materials);

}  // namespace karst::scene
