#pragma once

#include <map>

#include <karst/mesh.hpp>
#include <karst/result.hpp>

#include "volume/volume_state.hpp"

namespace karst::detail {

/// Meshes every piece of the volume and joins them at the vertices that they share.
Result<Surface> whole_surface(const VolumeState& volume);

/// The same for chunks with air all around.
Surface whole_surface(const std::map<ChunkPos, ChunkRef>& chunks, const Frame& frame);

}  // namespace karst::detail
