#pragma once

#include <karst/pack.hpp>

#include "volume/volume_set.hpp"

// docs/save-format.md gives the bytes of a pack.

namespace karst::detail {

Result<Bytes> write_pack(const VolumeSet& volumes, std::span<const VolumeId> ids,
                         std::span<const VolumeDef> interiors,
                         std::span<const ProtectedRegion> regions, const WaterDef& water,
                         const BakeOptions& options);

}  // namespace karst::detail
