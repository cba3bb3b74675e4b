#include <algorithm>

#include "keys.hpp"
#include "scene/user_text.hpp"

namespace karst::scene {
namespace {

constexpr Range scales{0.001, 1000};

FoliageDef read_type(Table& table, double voxel_size, std::span<const std::string_view> materials) {
    FoliageDef type;
    table.require_name("name", type.name);
    type.model = type.name;
    table.read("model", type.model);
    table.read("colour", type.colour, fractions);
    table.read("materials", type.materials);
    table.read("max_slope", type.max_slope, {0, 180});
    table.read("density", type.density, {0, 16 / (voxel_size * voxel_size)});
    table.read("seed", type.seed);
    table.choose("stance", type.stance,
                 {{"upright", Stance::upright}, {"along_normal", Stance::along_normal}});
    table.read("depth", type.depth, {-1000, 1000});
    const bool has_least = table.read("min_scale", type.min_scale, scales);
    type.max_scale = std::max(type.max_scale, type.min_scale);
    table.read("max_scale", type.max_scale,
               {has_least ? type.min_scale : scales.least, scales.most});
    type.min_scale = std::min(type.min_scale, type.max_scale);
    table.read("distance", type.distance, lengths);
    table.read("coarsest_level", type.coarsest_level, {0, 8});
    table.read("collides", type.collides);
    table.finish("a type of foliage");
    for (const std::string& name : type.materials)
        check_material(table, "materials", name, materials);
    return type;
}

}  // namespace

void read_foliage(std::span<Table> tables, VolumeDef& volume,
                  std::span<const std::string_view> materials) {
    for (Table& table : tables) {
        FoliageDef type = read_type(table, volume.voxel_size, materials);
        if (std::ranges::count(volume.foliage, type.name, &FoliageDef::name) > 0) {
            table.fail("name",
                       {.message = "two types of foliage are called " + in_quotes(type.name)});
        }
        volume.foliage.push_back(std::move(type));
    }
}

}  // namespace karst::scene
