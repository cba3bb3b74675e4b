#include "ground/volume_defaults.hpp"

#include "core/checks.hpp"
#include "ground/default_bounds.hpp"
#include "ground/mesh_base.hpp"
#include "ground/objects.hpp"
#include "ground/spline_course.hpp"
#include "ground/terrain_formulas.hpp"
#include "ground/terrain_materials.hpp"
#include "schema/field_checks.hpp"

namespace karst::detail {
namespace {

constexpr double max_side = 1 << 22;
/// Keeps the products of the interpolation finite.
constexpr float max_sample = 1e12F;

Result<> check(const Heightmap& map) {
    Checks checks;
    checks.range("the heightmap's width", map.columns, 2, Heightmap::max_side, "samples")
        .range("the heightmap's height", map.rows, 2, Heightmap::max_side, "samples");
    if (checks.failed()) return checks.error();
    const std::size_t expected = static_cast<std::size_t>(map.columns) * map.rows;
    checks.that(map.samples.size() == expected,
                "the heightmap has " + std::to_string(map.samples.size()) +
                    " samples; its columns and rows make " + std::to_string(expected));
    const auto bad = std::ranges::find_if_not(
        map.samples, [](float sample) { return std::abs(sample) <= max_sample; });
    if (bad != map.samples.end()) {
        checks.range("heightmap sample " + std::to_string(bad - map.samples.begin()), *bad,
                     -max_sample, max_sample);
    }
    return checks.result();
}

Result<> check_scaled(double least, double most, const Terrain& terrain) {
    Checks checks;
    for (const double sample : {least, most}) {
        checks.range("height_offset + height_scale × sample",
                     *terrain.height_offset + *terrain.height_scale * sample, -max_coordinate,
                     max_coordinate, "m");
    }
    return checks.result();
}

Result<> complete_heights(Terrain& terrain, const VolumeDef& def) {
    if (!terrain.heightmap) {
        return Checks()
            .that(!terrain.height_scale && !terrain.height_offset,
                  "height_scale and height_offset need a heightmap")
            .result();
    }
    if (auto checked = check(*terrain.heightmap); !checked) return checked;
    const auto [least, most] = std::ranges::minmax(terrain.heightmap->samples);
    if (!terrain.height_scale && !terrain.height_offset) {
        // A margin keeps ground under the lowest point, and the highest clear of the top.
        const double bottom = terrain.tiling ? terrain.tiling->bottom : -def.size.y / 2;
        const double top = terrain.tiling ? terrain.tiling->top : def.size.y / 2;
        const double height =
            top - bottom - std::min(2.0 * band * def.voxel_size, (top - bottom) / 2);
        terrain.height_scale = most > least ? height / (double{most} - least) : 0;
        terrain.height_offset = -*terrain.height_scale * (double{most} + least) / 2;
        if (terrain.tiling) *terrain.height_offset += (bottom + top) / 2;
    }
    terrain.height_scale = terrain.height_scale.value_or(1);
    terrain.height_offset = terrain.height_offset.value_or(0);
    return check_scaled(least, most, terrain);
}

Result<> check_weights(const Terrain& terrain) {
    for (const WeightMap& map : terrain.weight_maps) {
        if (!map.weights) return Error{.message = "a weight map has no weights"};
        if (auto checked = check(*map.weights); !checked)
            return within("weight_maps", checked.error());
    }
    return {};
}

Result<> check_formula_parts(const Terrain& terrain, const VolumeDef& def) {
    Checks checks;
    for (const auto& [name, heights] : terrain.formula_maps) {
        const std::string subject = "formula_maps " + in_quotes(name);
        if (!heights) return Error{.message = subject + " has no heights"};
        if (auto checked = check(*heights); !checked) return within(subject, checked.error());
        checks.that(std::ranges::count(terrain.formula_maps, name, &FormulaMap::name) == 1,
                    "two of formula_maps are called " + in_quotes(name));
    }
    for (const Biome& biome : terrain.biomes) {
        checks.that(std::ranges::count(terrain.biomes, biome.name, &Biome::name) == 1,
                    "two biomes are called " + in_quotes(biome.name));
        for (const std::string& plant : biome.plants) {
            checks.that(std::ranges::count(def.foliage, plant, &FoliageDef::name) > 0,
                        "biome " + in_quotes(biome.name) + " lists the plant " + in_quotes(plant) +
                            ", but no type of foliage has that name");
        }
    }
    return checks.result();
}

Result<> check_source(const Terrain& terrain) {
    const bool has_preset = !terrain.heightmap && terrain.generator.empty();
    return Checks()
        .that(has_preset || (!terrain.relief && !terrain.feature_size),
              "relief and feature_size need a preset")
        .that(terrain.generator.empty() || !terrain.heightmap,
              "give a generator or a heightmap, not both")
        .that(terrain.generator.empty() || !has_formulas(terrain),
              "a generator takes no formula and no biomes")
        .that(terrain.generator.empty() || terrain.detail.height == 0,
              "a generator takes no detail")
        .that(!terrain.endless || (!terrain.heightmap && terrain.weight_maps.empty()),
              "an endless terrain has no heightmap and no weight maps")
        .result();
}

std::vector<Cover> cover_of_preset(const Terrain& terrain, const VolumeDef& def) {
    if (terrain.heightmap || !terrain.generator.empty()) return {};
    const double relief = landscape_of(terrain, def.size).relief;
    const auto at = [&](double reliefs) { return terrain.base_level + reliefs * relief; };
    const Cover cliffs{.material = "stone", .min_slope = 38, .thickness = 4};
    switch (terrain.preset) {
        case Preset::mountains:
            return {cliffs,
                    {.material = "stone", .min_slope = 28, .min_height = at(-0.05), .thickness = 4},
                    {.material = "stone", .min_height = at(0.08), .thickness = 4},
                    {.material = "snow", .max_slope = 52, .min_height = at(0.17)}};
        case Preset::canyon: return {{.material = "sand", .max_height = at(-0.42)}, cliffs};
        case Preset::island:
            return {{.material = "sand", .max_height = at(0.025), .thickness = 2}, cliffs};
        default: return {};
    }
}

Result<> complete_terrain(Terrain& terrain, const VolumeDef& def, const Palette& palette) {
    if (auto checked = check_source(terrain); !checked) return checked;
    if (auto checked = check_splines(terrain.splines); !checked) return checked;
    if (auto checked = check_formula_parts(terrain, def); !checked) return checked;
    if (auto done = complete_heights(terrain, def); !done) return done;
    if (terrain.layers.empty() && def.fill.empty()) {
        const auto is_unknown = [&](const auto& it) { return !palette.find(it.material); };
        terrain.layers = {{"grass", std::max(0.6, 1.5 * def.voxel_size)},
                          {"dirt", std::max(3.0, 3 * def.voxel_size)}};
        std::erase_if(terrain.layers, is_unknown);
        if (terrain.cover.empty()) {
            terrain.cover = cover_of_preset(terrain, def);
            std::erase_if(terrain.cover, is_unknown);
        }
    }
    return check_weights(terrain);
}

/// What other fields take the place of need not be in range.
void reset_unused(VolumeDef& def) {
    const auto* terrain = std::get_if<Terrain>(&def.base);
    if (terrain != nullptr && terrain->endless) def.size.x = def.size.z = 1;
    if (std::holds_alternative<MeshSolid>(def.base)) def.size = {1, 1, 1};
    if (def.object && def.object->cells) def.voxel_size = 1;
}

Result<> complete_size(VolumeDef& def) {
    if (const auto* solid = std::get_if<MeshSolid>(&def.base)) {
        const Result<Vec3> size = size_for(*solid, def.voxel_size);
        if (!size) return size.error();
        def.size = *size;
    }
    const auto* terrain = std::get_if<Terrain>(&def.base);
    const bool is_endless = terrain != nullptr && terrain->endless;
    if (is_endless)
        def.size.x = def.size.z = std::min(Frame::max_side * def.voxel_size, max_coordinate);
    Checks checks;
    for (const double edge :
         is_endless ? std::array{def.size.y, def.size.y, def.size.y} : parts(def.size)) {
        checks.range("an edge of size", edge / def.voxel_size, 0.5, max_side, "voxels");
    }
    return checks.result();
}

}  // namespace

Result<VolumeDef> complete(VolumeDef def, const Palette& palette) {
    reset_unused(def);
    if (auto checked = check(def); !checked) return checked.error();
    if (auto done = complete_cells(def); !done) return done.error();
    if (auto done = complete_size(def); !done) return done.error();
    if (auto done = complete_object(def); !done) return done.error();
    if (auto done = complete_bounds(def); !done) return done.error();
    if (auto* terrain = std::get_if<Terrain>(&def.base)) {
        if (auto done = complete_terrain(*terrain, def, palette); !done) return done.error();
    }
    if (def.fill.empty()) def.fill = palette.find("stone") ? "stone" : palette.materials()[0].name;
    // Again, since a save of it opens only if what was worked out is in range too.
    const auto is_known = [&](const std::string& name) {
        const Result<MaterialId> id = palette.require(name);
        return id ? Result<>{} : id.error();
    };
    if (auto checked = check(def, is_known); !checked) return checked.error();
    return def;
}

Result<> check_heights(const Heightmap& map, const Terrain& terrain) {
    if (auto checked = check(map); !checked) return checked;
    const auto [least, most] = std::ranges::minmax(map.samples);
    return check_scaled(least, most, terrain);
}

}  // namespace karst::detail
