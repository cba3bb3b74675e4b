#pragma once

#include <optional>

#include <karst/query.hpp>

#include "field/rock_view.hpp"
#include "volume/volume_tree.hpp"

namespace karst::detail {

/// not_found for a volume that the world lacks, or a material that no volume has.
Result<> check(const QueryFilter& filter, const VolumeFinder& volumes);

bool lets_meet(const QueryFilter& filter, const VolumeView& volume);
/// The volume's materials that count as air.
RockView::Materials passed_in(const VolumeView& volume, const QueryFilter& filter);
/// What the filter lets a query meet of voxels of a volume, in its present style.
RockView rock_of(const VolumeView& volume, const PagedField& voxels,
                 const QueryFilter& filter = {});

}  // namespace karst::detail
