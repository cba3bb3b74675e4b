#pragma once

#include <string_view>
#include <vector>

#include "foliage/foliage_sampler.hpp"

// Plants by hand, with no viewer. World says what each does.
namespace karst::detail {

/// Adds the work of placing the plants from those chunks. too_large past what one query may do.
Result<> count_steps(const FoliageSampler& species, const ChunkBox& sources, std::uint64_t& steps);

Result<std::vector<Plant>> find_plants(const VolumeFinder& volumes, const Bounds& region,
                                       std::string_view type);
Result<Plant> add_plant(const VolumeSet& volumes, const Committer& commit, const PlantDef& def);
Result<> remove_plant(const VolumeSet& volumes, const Committer& commit, const PlantId& id);

}  // namespace karst::detail
