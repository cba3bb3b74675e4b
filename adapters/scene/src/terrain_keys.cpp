#include <fmt/format.h>

#include <karst/tool_keys.hpp>

#include "heightmap_keys.hpp"
#include "keys.hpp"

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
    table.read("least_depth", caves.least_depth, depths);
}

/// Reports keys that contradict each other, and those that would do nothing.
void check_source(Table& table) {
    using Pair = std::pair<std::string_view, std::string_view>;
    for (const auto& [one, other] : {Pair{"preset", "heightmap"}, Pair{"preset", "generator"},
                                     Pair{"generator", "heightmap"}}) {
        if (!table.has(one) || !table.has(other)) continue;
        table.fail(one,
                   {.message = fmt::format("a terrain has a {} or a {}; remove one", one, other)});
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
    table.nest("detail", terrain.detail, read_detail);
    table.nest("caves", terrain.caves, read_caves);
    read_materials(table, terrain, materials);
    table.finish("a terrain");
    check_source(table);
    if (!has_heightmap) return;
    const auto map = load_heightmap(table, "heightmap", file, options);
    terrain.heightmap = map;
    if (map && map->true_scale && !table.has("size")) take_true_scale(volume, *map);
}

}  // namespace karst::scene
