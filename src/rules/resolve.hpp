#pragma once

#include <span>
#include <vector>

#include <karst/edit.hpp>

#include "volume/volume_set.hpp"

namespace karst::detail {

/// A request's share of one volume.
struct ResolvedEdit {
    VolumeId volume;
    VoxelEdit edit;
};

/// What a request is resolved against.
struct Setting {
    VolumeId only_volume;
    std::span<const Capsule> bodies;  ///< No rock goes into these.
    std::int64_t max_voxels = 0;
};

/// Checks an edit in world space and turns it into one for each volume that it touches.
Result<std::vector<ResolvedEdit>> resolve(const Edit& edit, const VolumeSet& volumes,
                                          const Setting& setting);

}  // namespace karst::detail
