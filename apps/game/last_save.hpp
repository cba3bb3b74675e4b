#pragma once

#include "game/hosted_world.hpp"

namespace karst::game {

/// Saves a world that is about to close, and tries again for a while if the storage is away. If
/// changes remain unsaved, it exports each volume's edits to a new folder and logs where they are.
Result<> save_or_rescue(World& world, const SaveDef& def, const Log& log);

}  // namespace karst::game
