#pragma once

#include <karst/layout.hpp>
#include <karst/result.hpp>

namespace karst::detail {

inline constexpr double min_plant_scale = 0.001, max_plant_scale = 1000;
/// No foliage is placed more voxels than this from a viewer.
inline constexpr double max_foliage_reach = 4096;

/// What the field table cannot say. All else of `volume` has been checked.
Result<> check_foliage(const VolumeDef& volume);

/// None if the volume has no such type.
FoliageId find_foliage(const VolumeDef& volume, std::string_view name);

}  // namespace karst::detail
