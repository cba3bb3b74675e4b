#pragma once

#include <karst/digger.hpp>

#include "save/settings.hpp"

// The settings in which one player's rules differ from those that the game starts players with.
namespace karst::detail {

/// Brings `own` up to date with a change from `before` to `after`. A setting that is back at its
/// value in `usual` is no longer the player's own.
void note_changes(Settings& own, const DiggerDef& usual, const DiggerDef& before,
                  const DiggerDef& after);

/// `usual`, which has passed its check, with the player's own settings over it.
DiggerDef with_own_settings(const DiggerDef& usual, const Settings& own);

}  // namespace karst::detail
