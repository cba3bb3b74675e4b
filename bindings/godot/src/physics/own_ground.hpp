#pragma once

#include <karst/water.hpp>

#include "nodes/volume_sync.hpp"

namespace karst::godot {

/// The height of the meshes that the world's patches lie in, as they are now. Unset with no patch.
GroundHeight own_ground_of(const VolumeSync& volumes);

}  // namespace karst::godot
