#pragma once

#include "game/hosted_world.hpp"

namespace karst::game {

/// Saves a world that is about to close, and tries again for a while if the storage is away. If
/// that fails, the error says whether the journal has the changes.
Result<> save_last(World& world, const SaveDef& def, const Log& log);

}  // namespace karst::game
