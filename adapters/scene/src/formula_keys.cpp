#include <algorithm>

#include <fmt/format.h>

#include <karst/formula.hpp>

#include "heightmap_keys.hpp"
#include "keys.hpp"
#include "scene/user_text.hpp"

namespace karst::scene {
namespace {

void check_biomes(std::span<Table> tables, const VolumeDef& volume) {
    const std::vector<Biome>& biomes = std::get<Terrain>(volume.base).biomes;
    std::vector<std::string_view> types;
    types.reserve(volume.foliage.size());
    for (const FoliageDef& type : volume.foliage) types.emplace_back(type.name);
    for (std::size_t i = 0; i < biomes.size(); ++i) {
        const Biome& biome = biomes[i];
        if (std::ranges::count(std::span(biomes).first(i), biome.name, &Biome::name) > 0)
            tables[i].fail("name", {.message = "two biomes are called " + in_quotes(biome.name)});
        for (const std::string& plant : biome.plants) {
            if (std::ranges::count(types, plant) > 0) continue;
            tables[i].fail("plants",
                           {ErrorCode::not_found,
                            fmt::format("the volume has no foliage called {}; {}", in_quotes(plant),
                                        types.empty() ? "add it" : suggest(plant, types))});
        }
    }
}

}  // namespace

void read_formula_maps(Table& owner, VolumeDef& volume) {
    const FieldRef list = *FieldRef(volume).find("terrain.formula_maps");
    std::vector<FormulaMap>& maps = std::get<Terrain>(volume.base).formula_maps;
    for (Table& table : owner.tables("formula_maps", list.field().max_items)) {
        FormulaMap& map = maps.emplace_back();
        read_fields(table, list.item(list.size() - 1));
        std::vector<std::filesystem::path> files;
        table.require("file", files);
        const HeightmapOptions options = read_heightmap_options(table);
        table.finish(list.field().noun);
        if (std::ranges::count(maps, map.name, &FormulaMap::name) > 1)
            table.fail("name", {.message = "two maps are called " + in_quotes(map.name)});
        map.heights = load_heightmap(table, "file", files, options);
    }
}

void check_formula_keys(Table& table, const VolumeDef& volume, Names materials) {
    const auto& terrain = std::get<Terrain>(volume.base);
    if (terrain.formula.empty() && terrain.biomes.empty()) return;
    if (!terrain.generator.empty())
        table.fail("generator", {.message = "a generator takes no formula and no biomes"});
    if (table.failed()) return;
    std::vector<Table> biomes = table.tables("biomes");
    check_biomes(biomes, volume);
    if (const std::optional<FormulaMistake> mistake = check_formulas(terrain, materials)) {
        (mistake->biome ? biomes[*mistake->biome] : table)
            .fail_within("formula", mistake->offset, mistake->error);
    }
}

}  // namespace karst::scene
