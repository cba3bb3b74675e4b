#pragma once

#include <functional>
#include <karst/digger.hpp>
#include <karst/query.hpp>

#include "volume/volume_set.hpp"

namespace karst::detail {

/// Where a player is.
struct PlayerPose {
    Capsule body;
    WorldPos eye;
};

/// Says where an aim meets rock, in place of a ray through the world as it is.
using Caster = std::function<Result<std::optional<Hit>>(const Ray&)>;

/// What the request is aimed at, and the edit that the tool makes there. It has no outcome yet.
Result<Target> find_target(const ToolRequest& request, const DiggerDef& def,
                           const PlayerPose& stance, const VolumeSet& volumes,
                           const Caster& cast = {});

}  // namespace karst::detail
