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

/// A player at the moment of using a tool.
struct Aiming {
    PlayerPose pose;
    Caster cast;
    Vec3 advance;  ///< See ToolCooldown::advance.
};

/// What the request is aimed at, and the edit that the tool makes there. It has no outcome yet.
Result<Target> find_target(const ToolRequest& request, const DiggerDef& def, const Aiming& player,
                           const VolumeSet& volumes);

}  // namespace karst::detail
