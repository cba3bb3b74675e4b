#pragma once

#include <optional>

#include <karst/query.hpp>

#include "field/rock_view.hpp"
#include "volume/volume_set.hpp"

namespace karst::detail {

/// not_found for a volume that the world lacks, or a material that no volume has.
Result<> check(const QueryFilter& filter, const VolumeSet& volumes);

/// What the filter lets a query meet of a volume, in its present style. None if it is left out.
/// `voxels` stand in for its own.
std::optional<RockView> rock_of(const VolumeState& volume, const QueryFilter& filter = {},
                                const Field* voxels = nullptr);

}  // namespace karst::detail
