#pragma once

#include <map>
#include <optional>

#include <karst/jobs.hpp>
#include <karst/mesh.hpp>
#include <karst/result.hpp>

#include "stream/piece_source.hpp"
#include "volume/volume_set.hpp"
#include "volume/volume_state.hpp"

namespace karst::detail {

/// Meshes every piece of the volume, at full detail or at the levels for a viewer, and joins them.
/// With no live `others` it is closed.
Result<Surface> whole_surface(const VolumeState& volume, std::optional<WorldPos> viewer,
                              const VolumeFinder* others);
Result<Task<Surface>> closed_surface_task(const VolumeState& volume,
                                          std::optional<WorldPos> viewer);

/// The pieces of collision of all obstacles in a box, each placed and yet to be meshed.
Result<std::vector<std::pair<PieceSource, Piece>>> sources_in(const VolumeFinder& volumes,
                                                              const Bounds& region);

}  // namespace karst::detail
