#pragma once

#include "persist/edits_codec.hpp"
#include "save/catalogue.hpp"
#include "save/leases.hpp"
#include "volume/volume_state.hpp"

namespace karst::detail {

/// Lays what was changed in a volume over other ground, about their centres and along their own
/// axes, and gives the new slot that holds the result. The old one is only read.
/// What was changed is all that differs from `start`. It keeps the tiles of the standing, and looks
/// for a free slot from `first_slot` on.
Result<std::uint32_t> migrate(VolumeState& from, const VolumeEdits& start,
                              const CheckedVolumeDef& to, const SavedVolumeState& standing,
                              Leases& leases, std::uint32_t first_slot = 0);

}  // namespace karst::detail
