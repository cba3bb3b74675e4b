#pragma once

#include <string_view>
#include <vector>

#include "volume/volume_set.hpp"

// Plants by hand, with no viewer. World says what each does.
namespace karst::detail {

Result<std::vector<Plant>> find_plants(const VolumeFinder& volumes, const Bounds& region,
                                       std::string_view type);
Result<Plant> add_plant(const VolumeSet& volumes, const Committer& commit, const PlantDef& def);
Result<> remove_plant(const VolumeSet& volumes, const Committer& commit, const PlantId& id);

}  // namespace karst::detail
