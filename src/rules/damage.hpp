#pragma once

#include <vector>

#include <karst/edit.hpp>

#include "volume/volume_set.hpp"

namespace karst::detail {

/// What an explosion does to each of its targets, behind the rock as it is now.
std::vector<double> damage_of(const Explosion& explosion, const VolumeSet& volumes);

}  // namespace karst::detail
