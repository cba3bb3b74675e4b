#include <fmt/format.h>

#include <algorithm>
#include <karst/copy_ground.hpp>

#include "heightmap_keys.hpp"
#include "keys.hpp"

namespace karst::scene {
namespace {

void read_weight_maps(Table& owner, VolumeDef& volume, Names materials) {
    const FieldRef list = *FieldRef(volume).find("terrain.weight_maps");
    for (Table& table : owner.tables("weight_maps", list.field().max_items)) {
        WeightMap& map = std::get<Terrain>(volume.base).weight_maps.emplace_back();
        read_fields(table, list.item(list.size() - 1), materials);
        std::filesystem::path file;
        table.require("file", file);
        HeightmapOptions options = read_heightmap_options(table);
        options.smooth_steps = false;
        options.encoding = options.encoding.value_or(ColourEncoding::red);
        table.finish(list.field().noun);
        map.weights = load_heightmap(table, "file", {&file, 1}, options);
    }
}

constexpr std::array<std::string_view, 4> sources = {"preset", "generator", "heightmap", "mesh"};

/// Reports keys that contradict each other, and those that would do nothing.
void check_source(Table& table) {
    using Pair = std::pair<std::string_view, std::string_view>;
    std::vector<std::string_view> given(sources.begin(), sources.end());
    std::erase_if(given, [&](std::string_view key) { return !table.has(key); });
    if (given.size() > 1) {
        table.fail(given[0], {.message = fmt::format("a terrain has a {} or a {}; remove one",
                                                     given[0], given[1])});
    }
    for (const auto& [key, needed] :
         {Pair{"height_scale", "heightmap"}, Pair{"height_offset", "heightmap"},
          Pair{"raw", "heightmap"}, Pair{"crop", "heightmap"}, Pair{"encoding", "heightmap"},
          Pair{"generator_settings", "generator"}}) {
        if (!table.has(key) || table.has(needed)) continue;
        table.fail(key,
                   {.message = fmt::format("{} needs a {}; add one or remove it", key, needed)});
    }
}

}  // namespace

void read_terrain(Table& table, VolumeDef& volume, Names materials) {
    read_part(table, volume, "terrain", materials, {"patch", "weight_maps", "formula_maps"});
    std::vector<std::filesystem::path> files;
    const bool has_heightmap = table.read("heightmap", files);
    const HeightmapOptions options = read_heightmap_options(table);
    std::filesystem::path mesh_file;
    const bool has_mesh = table.read("mesh", mesh_file);
    read_weight_maps(table, volume, materials);
    read_formula_maps(table, volume);
    table.finish("a terrain");
    check_source(table);
    check_formula_keys(table, volume, materials);
    if (const auto mesh = has_mesh ? load_mesh(table, mesh_file) : nullptr)
        copy_terrain(table, "mesh", *mesh, volume);
    if (!has_heightmap) return;
    const auto map = load_heightmap(table, "heightmap", files, options);
    std::get<Terrain>(volume.base).heightmap = map;
    if (!map || !map->true_scale || table.has("size")) return;
    take_true_scale(volume, *map);
    if (map->true_scale->turn != 0 && !table.has("rotation"))
        volume.rotation = Rotation::about({0, 1, 0}, map->true_scale->turn);
}

void read_patch(Table& table, VolumeDef& volume, Names materials) {
    volume.base = Terrain{.patch = Patch{}};
    read_part(table, volume, "terrain.patch");
    read_terrain(table, volume, materials);
}

bool lacks_ground(Table& table, const VolumeDef& volume) {
    const auto* terrain = std::get_if<Terrain>(&volume.base);
    return terrain != nullptr && terrain->patch &&
           std::ranges::none_of(sources, [&](std::string_view key) { return table.has(key); });
}

void copy_terrain(Table& table, std::string_view key, const TriangleMesh& mesh, VolumeDef& volume) {
    if (volume.rotation != Rotation{})
        table.fail("rotation", {.message = "a copy of a mesh takes no rotation"});
    const bool is_placed = table.has("size");
    if (!is_placed && table.has("position"))
        table.fail("position", {.message = "a copy of a part of a mesh needs a size too"});
    if (table.failed()) return;
    CopyGroundDef def;
    if (is_placed)
        def.area = {volume.position - volume.size / 2, volume.position + volume.size / 2};
    if (table.has("voxel_size")) def.voxel_size = def.min_voxel_size = volume.voxel_size;
    const Result<CopiedGround> copied = copy_ground(mesh, def);
    if (!copied) return table.fail(key, copied.error());

    const VolumeDef& copy = copied->volume;
    volume.position = {copy.position.x, (is_placed ? volume : copy).position.y, copy.position.z};
    volume.size = {copy.size.x, (is_placed ? volume : copy).size.y, copy.size.z};
    volume.voxel_size = copy.voxel_size;
    const auto& ground = std::get<Terrain>(copy.base);
    auto& terrain = std::get<Terrain>(volume.base);
    terrain.heightmap = ground.heightmap;
    terrain.height_offset = ground.height_offset.value_or(0) + copy.position.y - volume.position.y;
}

}  // namespace karst::scene
