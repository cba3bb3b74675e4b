#pragma once

#include <karst/digger.hpp>

#include "volume/volume_set.hpp"

namespace karst::detail {

/// Where a player is.
struct Stance {
    Capsule body;
    WorldPos eye;
};

/// What the request is aimed at, and the edit that the tool makes there. It has no outcome yet.
Result<Target> find_target(const ToolRequest& request, const DiggerDef& def, const Stance& stance,
                           const VolumeSet& volumes);

}  // namespace karst::detail
