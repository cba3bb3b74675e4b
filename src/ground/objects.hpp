#pragma once

#include <karst/layout.hpp>
#include <karst/result.hpp>

#include "field/palette.hpp"

namespace karst::detail {

// What a definition says of objects and fragments.

/// Null unless it is a fragment.
inline const Remnant* remnant_of(const VolumeDef& def) { return std::get_if<Remnant>(&def.base); }

/// Metres for each unit of its skin.
double skin_scale_of(const VolumeDef& def);

/// Turns an object's cells into a voxel size. It comes before the size is completed.
Result<> complete_cells(VolumeDef& def);
Result<> complete_object(VolumeDef& def);

}  // namespace karst::detail
