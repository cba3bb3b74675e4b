#include <karst/world.hpp>

#include "api/world_parts.hpp"
#include "foliage/planting.hpp"

namespace karst {

Result<std::vector<Plant>> World::plants(const Bounds& region, std::string_view type) const {
    return parts_->read([&] { return detail::find_plants(parts_->volumes, region, type); });
}

Result<Plant> World::add_plant(const PlantDef& def) {
    return parts_->as_authority([&] { return detail::add_plant(parts_->volumes, def); });
}

Result<> World::remove_plant(const PlantId& id) {
    return parts_->as_authority([&] { return detail::remove_plant(parts_->volumes, id); });
}

FoliageBatch World::take_foliage() { return parts_->foliage.take_batch(); }

}  // namespace karst
