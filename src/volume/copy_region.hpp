#pragma once

#include <karst/region_copy.hpp>

#include "volume/neighbours.hpp"

namespace karst::detail {

/// Whether a copy or a paste that names no volume takes this one in: the one ground, and interiors.
inline bool is_in_regions(const VolumeView& volume) {
    return !volume.traits().is_movable && !volume.motion();
}

/// Of one volume, or with zero of all that are in regions.
Result<RegionCopy> copy_region(const VolumeFinder& volumes, const Bounds& box, VolumeId only);

}  // namespace karst::detail
