#include <karst/world.hpp>

#include "api/world_parts.hpp"
#include "foliage/planting.hpp"

namespace karst {

Result<Plant> World::add_plant(const PlantDef& def) {
    return parts_->as_authority(
        [&] { return detail::add_plant(parts_->volumes, parts_->committer(), def); });
}

Result<> World::remove_plant(const PlantId& id) {
    return parts_->as_authority(
        [&] { return detail::remove_plant(parts_->volumes, parts_->committer(), id); });
}

FoliageBatch World::take_foliage() { return parts_->foliage.take_batch(); }

}  // namespace karst
