#pragma once

#include <span>

#include "field/coarsen.hpp"

namespace karst::detail {

/// Whether edits have made a wall or an opening at the finer level that passes between this coarse
/// voxel and its neighbours unseen. Dents, rims and bumps are neither. `distances` are those of the
/// coarse voxels, laid out as their base is.
bool loses_detail(const LevelPair& levels, std::span<const float> distances, VoxelPos voxel);

}  // namespace karst::detail
