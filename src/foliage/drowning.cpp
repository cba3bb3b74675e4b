#include "foliage/drowning.hpp"

namespace karst::detail {
namespace {

WorldPos drowning_point(const FoliageSampler& species, const Plant& plant) {
    return species.foot_of(plant) + Vec3{0, drowning_depth, 0};
}

}  // namespace

Result<> drop_drowned(const VolumeFinder& volumes, const FoliageSampler& species,
                      std::vector<Plant>& plants) {
    Result<> outcome;
    if (volumes.water() == nullptr) return outcome;
    std::erase_if(plants, [&](const Plant& plant) {
        const auto water = outcome ? volumes.water()->at(volumes, drowning_point(species, plant))
                                   : outcome.error();
        if (!water) outcome = water.error();
        return water && water->has_value();
    });
    return outcome;
}

void drop_roughly_drowned(const VolumeFinder& volumes, const FoliageSampler& species,
                          std::vector<Plant>& plants) {
    if (volumes.water() == nullptr) return;
    std::erase_if(plants, [&](const Plant& plant) {
        return volumes.water()->roughly_at(volumes, drowning_point(species, plant)).has_value();
    });
}

}  // namespace karst::detail
