#pragma once

#include <karst/digger.hpp>

#include "rules/editor.hpp"

// Whether a player's definition allows an edit.
namespace karst::detail {

Result<> check(const DiggerDef& def);

/// The switches and the lists of materials, which need no look at the ground.
Result<> check_switches(const Edit& edit, const DiggerDef& def);

/// Takes out of the plan the volumes in which a build may not stand, and asks the game's rules.
Result<> check_plan(const Edit& edit, const DiggerDef& def, const VolumeSet& volumes, Plan& plan);

}  // namespace karst::detail
