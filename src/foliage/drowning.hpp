#pragma once

#include <vector>

#include "foliage/foliage_sampler.hpp"

namespace karst::detail {

/// Metres of water over its foot in which no plant stands.
inline constexpr double drowning_depth = 0.25;

/// Takes out the plants that are under water. Nothing is stored, so they are back when it has gone.
Result<> drop_drowned(const VolumeFinder& volumes, const FoliageSampler& species,
                      std::vector<Plant>& plants);
/// The same for an update, which cannot wait for water to be read.
void drop_roughly_drowned(const VolumeFinder& volumes, const FoliageSampler& species,
                          std::vector<Plant>& plants);

}  // namespace karst::detail
