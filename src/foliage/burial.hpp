#pragma once

#include <vector>

#include "foliage/foliage_sampler.hpp"

namespace karst::detail {

/// Takes out the scattered plants that stand in another ground volume. Only that volume's base
/// counts, so a dig through paving finds no meadow, and nothing has to be read.
void drop_buried(const VolumeFinder& volumes, const FoliageSampler& species,
                 std::vector<Plant>& plants);

}  // namespace karst::detail
