#include <algorithm>

#include "keys.hpp"
#include "scene/user_text.hpp"

namespace karst::scene {
namespace {

/// Sets the defaults that rest on other keys.
void prepare(Table& table, FoliageDef& type, double least_scale) {
    table.read("name", type.model);
    table.read("min_scale", type.min_scale);
    type.max_scale = std::max(type.max_scale, type.min_scale);
    if (double most = 0; table.read("max_scale", most))
        type.min_scale = std::min(type.min_scale, std::max(most, least_scale));
}

}  // namespace

void read_foliage(Table& owner, VolumeDef& volume, Names materials) {
    const FieldRef list = *FieldRef(volume).find("foliage");
    for (Table& table : owner.tables("foliage", list.field().max_items)) {
        FoliageDef& type = volume.foliage.emplace_back();
        const FieldRef item = list.item(list.size() - 1);
        prepare(table, type, item.find("min_scale")->range().least);
        table.read("density", type.density,
                   {0, 16 / (volume.voxel_size * volume.voxel_size), "per m²"});
        read_fields(table, item, materials);
        table.finish(list.field().noun);
        if (std::ranges::count(volume.foliage, type.name, &FoliageDef::name) > 1) {
            table.fail("name",
                       {.message = "two types of foliage are called " + in_quotes(type.name)});
        }
    }
}

}  // namespace karst::scene
