#include <karst/water.hpp>
#include <karst/world.hpp>

#include "api/world_parts.hpp"

namespace karst {

using detail::WorldParts;

Water World::water() const { return Water(parts_->self); }

WaterDef Water::def() const {
    return with_world(world_, [](WorldParts& world) { return world.water.def(); });
}

Result<> Water::set_def(const WaterDef& def) {
    return with_authority(world_, [&](WorldParts& world) { return world.water.set_def(def); });
}

Result<> Water::reset() {
    return with_authority(world_, [](WorldParts& world) { return world.water.reset(); });
}

Result<double> Water::pour(WorldPos at, double cubic_metres) {
    return with_authority(world_,
                          [&](WorldParts& world) { return world.water.pour(at, cubic_metres); });
}

WaterTotals Water::totals() const {
    return with_world(world_, [](WorldParts& world) { return world.water.totals(); });
}

std::uint64_t Water::hash() const {
    return with_world(world_, [](WorldParts& world) { return world.water.hash(); });
}

WaterBatch Water::take_batch() {
    return with_world(world_, [](WorldParts& world) { return world.water.take_batch(); });
}

}  // namespace karst
