#pragma once

#include "game/session.hpp"
#include "sandbox/stage.hpp"
#include "sandbox/ui/ui.hpp"
#include "sandbox/window.hpp"

namespace karst::sandbox {

/// Runs the game until the player quits. It shows `camera` until the player first walks or uses
/// the tool, and the player's own view from then on.
Result<> play(game::Session& session, Window& window, Stage& stage, Ui& ui, Camera camera);

}  // namespace karst::sandbox
