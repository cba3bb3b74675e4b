#include "smoke/cloud_state.hpp"

#include "core/hash.hpp"

namespace karst::detail {

const Spread* CloudState::spread_at(Millis time) const {
    const Spread* found = nullptr;
    for (const auto& spread : spreads) {
        if (found == nullptr || spread->cause().since <= time) found = spread.get();
    }
    return found;
}

Cloud CloudState::at(Millis time) const {
    Cloud cloud{id, lattice.origin, smoke, schedule.phase_at(smoke, time)};
    if (cloud.phase != SmokePhase::idle)
        cloud.age = static_cast<double>(time - schedule.started) / 1000;
    const Spread* spread = spread_at(time);
    if (spread == nullptr) return cloud;
    const Spread::Moment then = moment(time);
    for (const Spread::Voxel& voxel : spread->voxels()) {
        const std::uint8_t density = then.density_of(voxel);
        if (density == 0) continue;
        ++cloud.voxels;
        cloud.checksum += static_cast<std::uint32_t>(
            combine(combine(combine(density, voxel.at.x), voxel.at.y), voxel.at.z));
    }
    return cloud;
}

void CloudState::forget_spreads() {
    spreads.clear();
    probed.clear();
    is_stale = false;
    ++generation;
}

}  // namespace karst::detail
