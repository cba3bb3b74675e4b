#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <karst/copy_ground.hpp>

#include "heightmap_keys.hpp"
#include "keys.hpp"
#include "scene/tool_keys.hpp"

namespace karst::scene {
namespace {

constexpr std::size_t max_strata = 16;
constexpr Range slopes{0, 180};

Layer read_layer(Table& table, Names materials) {
    Layer layer;
    table.require_name("material", layer.material);
    table.read("thickness", layer.thickness, lengths);
    table.finish("a layer");
    check_material(table, "material", layer.material, materials);
    return layer;
}

Cover read_cover(Table& table, Names materials) {
    Cover cover;
    table.require_name("material", cover.material);
    table.read("min_slope", cover.min_slope, slopes);
    table.read("max_slope", cover.max_slope, {cover.min_slope, slopes.most});
    table.read("min_height", cover.min_height, coordinates);
    table.read("max_height", cover.max_height,
               {cover.min_height.value_or(coordinates.least), coordinates.most});
    table.read("thickness", cover.thickness, lengths);
    table.finish("a cover");
    check_material(table, "material", cover.material, materials);
    return cover;
}

WeightMap read_weight_map(Table& table, Names materials) {
    WeightMap map;
    std::filesystem::path file;
    table.require_name("material", map.material);
    table.require("file", file);
    HeightmapOptions options = read_heightmap_options(table);
    options.smooth_steps = false;
    table.finish("a weight map");
    check_material(table, "material", map.material, materials);
    map.weights = load_heightmap(table, "file", file, options);
    return map;
}

void read_materials(Table& table, Terrain& terrain, Names materials) {
    for (Table& layer : table.tables("layers", max_strata)) {
        terrain.layers.push_back(read_layer(layer, materials));
    }
    for (Table& cover : table.tables("cover", max_strata)) {
        terrain.cover.push_back(read_cover(cover, materials));
    }
    for (Table& map : table.tables("weight_maps", max_strata)) {
        terrain.weight_maps.push_back(read_weight_map(map, materials));
    }
    if (table.read("bottom", terrain.bottom)) {
        check_material(table, "bottom", terrain.bottom, materials);
    }
}

void read_detail(Table& table, Detail& detail) {
    table.read("height", detail.height, depths);
    table.read("size", detail.size, lengths);
}

void read_caves(Table& table, Caves& caves) {
    table.read("scale", caves.scale, lengths);
    table.read("radius", caves.radius, {0, caves.scale / 4, true});
    table.read("min_depth", caves.min_depth, depths);
}

std::int32_t read_square(Table& table, std::string_view key) {
    double square = 0;
    table.read(key, square, {-1e6, 1e6});
    if (square != std::floor(square))
        table.fail(key,
                   {.message = fmt::format("{} counts tiles; it must be a whole number", key)});
    return static_cast<std::int32_t>(square);
}

void read_tiling(Table& table, Tiling& tiling) {
    table.read("size", tiling.size, lengths);
    table.read("bottom", tiling.bottom, coordinates);
    table.read("top", tiling.top, {tiling.bottom, coordinates.most, true});
    if (table.has("tiles")) tiling.tiles.clear();
    for (Table& inner : table.tables("tiles", Tiling::max_tiles)) {
        Tile& tile =
            tiling.tiles.emplace_back(Tile{read_square(inner, "x"), read_square(inner, "z")});
        inner.read("id", tile.id.value, {1, 1e9});
        inner.finish("a tile");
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
          Pair{"raw", "heightmap"}, Pair{"crop", "heightmap"},
          Pair{"generator_settings", "generator"}}) {
        if (!table.has(key) || table.has(needed)) continue;
        table.fail(key,
                   {.message = fmt::format("{} needs a {}; add one or remove it", key, needed)});
    }
}

}  // namespace

void read_terrain(Table& table, VolumeDef& volume, Names materials) {
    Terrain& terrain = volume.base.emplace<Terrain>();
    if (const auto index = table.choose("preset", preset_names))
        terrain.preset = static_cast<Preset>(*index);
    table.read("seed", terrain.seed);
    table.read("base_level", terrain.base_level, coordinates);
    table.read("relief", terrain.relief, lengths);
    table.read("feature_size", terrain.feature_size, lengths);
    std::filesystem::path file;
    const bool has_heightmap = table.read("heightmap", file);
    const HeightmapOptions options = read_heightmap_options(table);
    table.read("height_scale", terrain.height_scale);
    table.read("height_offset", terrain.height_offset);
    table.read("generator", terrain.generator);
    table.read("generator_settings", terrain.generator_settings);
    table.read("endless", terrain.endless);
    std::filesystem::path mesh_file;
    const bool has_mesh = table.read("mesh", mesh_file);
    table.nest("tiling", terrain.tiling, read_tiling);
    table.nest("detail", terrain.detail, read_detail);
    table.nest("caves", terrain.caves, read_caves);
    read_materials(table, terrain, materials);
    table.finish("a terrain");
    check_source(table);
    if (const auto mesh = has_mesh ? load_mesh(table, mesh_file) : nullptr)
        copy_terrain(table, "mesh", *mesh, volume);
    if (!has_heightmap) return;
    const auto map = load_heightmap(table, "heightmap", file, options);
    terrain.heightmap = map;
    if (map && map->true_scale && !table.has("size")) take_true_scale(volume, *map);
}

void read_patch(Table& table, VolumeDef& volume, Names materials) {
    Patch patch;
    table.read("margin", patch.margin, depths);
    read_terrain(table, volume, materials);
    std::get<Terrain>(volume.base).patch = patch;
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
