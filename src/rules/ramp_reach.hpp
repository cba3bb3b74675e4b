#pragma once

#include <karst/edit.hpp>

#include "edit/stroke.hpp"
#include "volume/volume_set.hpp"

namespace karst::detail {

/// Makes a ramp's stroke reach down to the ground under all of it, as far as the ramp is long. One
/// that ended above a valley's floor would push only the valley's sides out, into a hanging slab.
Result<> reach_ground(const Sculpt& ramp, const VolumeFinder& volumes, double voxel_size,
                      Stroke& stroke);

}  // namespace karst::detail
