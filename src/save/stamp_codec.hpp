#pragma once

#include "field/region_voxels.hpp"

// A copied region as the bytes of a stamp, which docs/stamps.md gives.
namespace karst::detail {

Bytes write_stamp(const RegionVoxels& region);
/// Any bytes give a valid region or an error.
Result<RegionVoxels> read_stamp(ByteView bytes);

}  // namespace karst::detail
