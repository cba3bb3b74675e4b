#pragma once

#include "save/leases.hpp"
#include "volume/volume_state.hpp"

namespace karst::detail {

/// Lays what was changed in a volume over other ground, about their centres and along their own
/// axes, and gives the new slot that holds the result. The old one is only read.
Result<std::uint32_t> migrate(VolumeState& from, const Blueprint& to, const Leases& leases);

}  // namespace karst::detail
