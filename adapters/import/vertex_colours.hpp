#pragma once

#include <karst/world_view.hpp>

#include "mesh_writers.hpp"

namespace karst::formats {

/// Linear RGB for each vertex: its material's colour, or the blend of the soft paint under it.
/// With `has_lods` the vertices of coarse triangles are not blended, since they lie off the voxels'
/// surface, and each would cost a chunk.
Result<std::vector<Vec3>> vertex_colours(const WorldView& world, const MeshedVolume& meshed,
                                         bool has_lods);

}  // namespace karst::formats
