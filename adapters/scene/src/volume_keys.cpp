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
    read_shape(table, "shape", volume.base.emplace<Block>().shape);
    table.finish("a block");
}

void read_interior(Table& table, VolumeDef& volume, Names /*materials*/) {
    Interior& interior = volume.base.emplace<Interior>();
    read_shape(table, "shape", interior.shape);
    table.read("cavity", interior.cavity, lengths);
    read_shape(table, "cavity_shape", interior.cavity_shape);
    table.read("wall", interior.wall, depths);
    table.read("open_to_guests", interior.open_to_guests);
    table.read("guests_may_edit", interior.guests_may_edit);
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
    MeshSolid solid = read_fit(table, volume);
    table.finish("a mesh");
    solid.mesh = load_mesh(table, file);
    volume.base = std::move(solid);
}

Vein read_vein(Table& table, Names materials) {
    Vein vein;
    table.require_name("material", vein.material);
    table.read("size", vein.size, lengths);
    table.read("share", vein.share, {0.0001, 1});
    table.read("min_depth", vein.min_depth, depths);
    table.read("seed", vein.seed);
    table.finish("a vein");
    check_material(table, "material", vein.material, materials);
    return vein;
}

void read_breakage(Table& table, Breakage& breakage) {
    table.read("break_off", breakage.break_off);
    table.read("lifetime", breakage.lifetime, {0, 1e9});
    table.read("min_voxels", breakage.min_voxels, {0, 1 << 26});
    table.read("max_count", breakage.max_count, {0, 4096});
    table.read("passable", breakage.is_passable);
}

void read_collapse(Table& table, Collapse& collapse) {
    // In the order of Face.
    constexpr std::array<std::string_view, 6> faces = {"min_x", "max_x", "bottom",
                                                       "top",   "min_z", "max_z"};
    if (std::vector<std::string> words; table.read("faces", words)) {
        collapse.faces.clear();
        for (const std::string& word : words) {
            const Result<std::size_t> index = find_word("face", word, faces);
            if (!index) return table.fail("faces", index.error());
            collapse.faces.push_back(static_cast<Face>(*index));
        }
    }
    for (Table& inner : table.tables("boxes", 256)) {
        AnchorBox& box = collapse.boxes.emplace_back();
        inner.read("offset", box.offset, coordinates);
        inner.read("size", box.size, lengths);
        inner.finish("an anchor box");
    }
    table.read("max_voxels", collapse.max_voxels, {0, 1 << 26});
    table.nest("fragments", collapse.fragments, read_breakage);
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

void read_shape(Table& table, std::string_view key, BlockShape& shape) {
    table.choose(key, shape,
                 {{"box", BlockShape::box},
                  {"ellipsoid", BlockShape::ellipsoid},
                  {"cylinder", BlockShape::cylinder}});
}

MeshSolid read_fit(Table& table, const VolumeDef& volume) {
    MeshSolid solid;
    table.read("fit", solid.fit, lengths);
    const bool has_scale = table.read("scale", solid.scale, lengths);
    const bool has_cells = volume.object && volume.object->cells;
    table.read("min_thickness", solid.min_thickness,
               has_cells ? depths : Range{0, 8 * volume.voxel_size});
    if (table.has("size")) {
        table.fail("size", {.message = "a mesh sets its own size; give it a fit or a scale"});
    }
    if (solid.fit && has_scale) {
        table.fail("scale", {.message = "a mesh has a fit or a scale; remove one"});
    }
    return solid;
}

std::shared_ptr<const TriangleMesh> load_mesh(Table& table, const std::filesystem::path& file) {
    if (table.failed()) return nullptr;
    Result<TriangleMesh> mesh = read_mesh(file);
    if (mesh) return std::make_shared<const TriangleMesh>(*std::move(mesh));
    table.fail("mesh", mesh.error());
    return nullptr;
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
    table.read("position", volume.position, coordinates);
    table.read("rotation", volume.rotation);
    table.read("size", volume.size, lengths);
    table.read("voxel_size", volume.voxel_size, {0.001, 1000});
    volume.materials = read_palette(table);
    const std::vector<std::string_view> palette =
        names_of(volume.materials.empty() ? materials : volume.materials);
    if (table.read("fill", volume.fill)) check_material(table, "fill", volume.fill, palette);
    read_style(table, volume.style);
    table.read("levels_of_detail", volume.levels_of_detail);
    table.read("streamed", volume.streamed);
    table.read("casts_shadows", volume.casts_shadows);
    table.read("receives_shadows", volume.receives_shadows);
    table.read("collision_layer", volume.collision_layer);
    table.read("tag", volume.tag);
    table.nest("collapse", volume.collapse, read_collapse);
    table.nest("tool", volume.tool, read_tool);
    std::vector<Table> foliage = table.tables("foliage", 255);
    read_foliage(foliage, volume, palette);
    for (Table& vein : table.tables("veins", 16)) volume.veins.push_back(read_vein(vein, palette));
    read_sculpting(table, volume);
    read_base(table, volume, palette);
    const bool has_cells = volume.object && volume.object->cells;
    if (!std::holds_alternative<MeshSolid>(volume.base) && !has_cells) check_extent(table, volume);
}

}  // namespace karst::scene
