#pragma once

#include <memory>

#include "core/deadline.hpp"
#include "mesh/nearby_volumes.hpp"
#include "mesh/piece_shape.hpp"
#include "volume/volume_tree.hpp"

namespace karst::detail {

/// Null for a piece that no other volume bears on.
using SharedNearby = std::shared_ptr<const NearbyVolumes>;

/// Pins and holds what a piece needs of the other volumes of the ground. Unless it is of full
/// detail and has no seam, the finder gives live volumes. If the deadline or a read stops it, the
/// next call goes on.
Result<SharedNearby> find_nearby(const VolumeFinder& volumes, const VolumeView& volume,
                                 const PieceShape& shape, bool has_whole_patches,
                                 const Deadline& deadline = Deadline::never());

/// Whether its flanges meet those of others.
inline bool joins(const VolumeView& volume) {
    return !volume.traits().is_object && !volume.traits().shows_only_changes;
}

/// Whether it is ever drawn at a coarse level.
inline bool is_drawn_coarser(const VolumeView& volume) {
    return volume.traits().coarsest_level > 0 && !volume.traits().is_object;
}

}  // namespace karst::detail
