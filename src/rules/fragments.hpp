#pragma once

#include <karst/events.hpp>

#include "volume/volume_state.hpp"

namespace karst::detail {

/// An island that is still in its volume, as the game gets it: all but id, author and velocity.
Fragment describe_island(const VolumeState& volume, const VoxelSet& island);

}  // namespace karst::detail
