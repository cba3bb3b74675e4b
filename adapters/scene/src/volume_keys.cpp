#include <algorithm>

#include <fmt/format.h>

#include <karst/import.hpp>
#include <karst/world.hpp>
#include <set>

#include "keys.hpp"
#include "scene/tool_keys.hpp"
#include "scene/user_text.hpp"

namespace karst::scene {
namespace {

constexpr double max_side_voxels = 1 << 22;

void read_block(Table& table, VolumeDef& volume, Names /*materials*/) {
    volume.base = Block{};
    read_part(table, volume, "block");
    table.finish("a block");
}

void read_interior(Table& table, VolumeDef& volume, Names /*materials*/) {
    volume.base = Interior{};
    read_part(table, volume, "interior");
    table.finish("an interior");
}

Result<Bytes> read_edits_in(const std::filesystem::path& folder) {
    std::error_code failure;
    std::set<std::filesystem::path> files;
    for (std::filesystem::directory_iterator it(folder, failure); !failure && it != end(it);
         it.increment(failure)) {
        if (it->path().extension() == ".edits") files.insert(it->path());
    }
    if (failure)
        return Error{ErrorCode::io,
                     "cannot list " + printable_path(folder) + ": " + failure.message()};
    std::vector<Bytes> parts;
    for (const std::filesystem::path& file : files) {
        Result<Bytes> part = read_edits(file);
        if (!part) return part;
        parts.push_back(*std::move(part));
    }
    return join_edits(parts);
}

void read_sculpting(Table& table, VolumeDef& volume) {
    std::filesystem::path file;
    if (!table.read("sculpting", file) || table.failed()) return;
    std::error_code ignored;
    Result<Bytes> edits = is_directory(file, ignored) ? read_edits_in(file) : read_edits(file);
    if (!edits) return table.fail("sculpting", edits.error());
    volume.sculpting = std::make_shared<const Bytes>(*std::move(edits));
}

void read_mesh_solid(Table& table, VolumeDef& volume, Names /*materials*/) {
    std::filesystem::path file;
    table.require("mesh", file);
    MeshSolid& solid = read_fit(table, volume);
    table.finish("a mesh");
    solid.mesh = load_mesh(table, file);
}

void check_extent(Table& table, const VolumeDef& volume) {
    for (const double edge : {volume.size.x, volume.size.y, volume.size.z}) {
        const double voxels = edge / volume.voxel_size;
        if (voxels >= 0.5 && voxels <= max_side_voxels) continue;
        table.fail(table.has("size") ? "size" : "voxel_size",
                   {.message = fmt::format("size holds {} m, which at a voxel_size of {} m is {} "
                                           "voxels; an edge must have 1 to {}",
                                           edge, volume.voxel_size, voxels, max_side_voxels)});
    }
}

}  // namespace

MeshSolid& read_fit(Table& table, VolumeDef& volume) {
    MeshSolid& solid = volume.base.emplace<MeshSolid>();
    if (!volume.object || !volume.object->cells)
        table.read("min_thickness", solid.min_thickness, {0, 8 * volume.voxel_size, "m"});
    read_part(table, volume, "mesh");
    if (table.has("size")) {
        table.fail("size", {.message = "a mesh sets its own size; give it a fit or a scale"});
    }
    if (solid.fit && table.has("scale")) {
        table.fail("scale", {.message = "a mesh has a fit or a scale; remove one"});
    }
    return solid;
}

std::shared_ptr<const TriangleMesh> load_mesh(Table& table, const std::filesystem::path& file) {
    if (table.failed()) return nullptr;
    Result<TriangleMesh> mesh = read_mesh(file);
    if (mesh) return std::make_shared<const TriangleMesh>(*std::move(mesh));
    return table.fail_or_stand_in("mesh", mesh.error()) ? TriangleMesh::box() : nullptr;
}

void read_volume(Table& table, VolumeDef& volume, std::span<const MaterialDef> materials) {
    auto* read_base = &read_terrain;
    table.choose("kind", read_base,
                 {{"terrain", &read_terrain},
                  {"block", &read_block},
                  {"mesh", &read_mesh_solid},
                  {"object", &read_object},
                  {"interior", &read_interior},
                  {"patch", &read_patch}});
    volume.materials = read_palette(table);
    const std::vector<std::string_view> palette =
        names_of(volume.materials.empty() ? materials : volume.materials);
    read_fields(table, volume, palette, {"name", "object", "foliage", "material"});
    read_foliage(table, volume, palette);
    read_sculpting(table, volume);
    read_base(table, volume, palette);
    const bool has_cells = volume.object && volume.object->cells;
    if (!std::holds_alternative<MeshSolid>(volume.base) && !has_cells) check_extent(table, volume);
}

}  // namespace karst::scene
