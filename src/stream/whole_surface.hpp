#pragma once

#include <map>
#include <optional>

#include <karst/mesh.hpp>
#include <karst/result.hpp>

#include "volume/volume_state.hpp"

namespace karst::detail {

/// Meshes every piece of the volume, at full detail or at the levels for a viewer, and joins them.
Result<Surface> whole_surface(const VolumeState& volume, std::optional<WorldPos> viewer);

/// The same for chunks of a volume with air all around.
Surface whole_surface(const std::map<ChunkPos, ChunkRef>& chunks, const VolumeState& volume);

}  // namespace karst::detail
