#pragma once

#include "game/hosted_world.hpp"

namespace karst::game {

/// As read_scene. A save from release 1 opens even if a file that it was made from is refused now.
Result<Scene> read_scene_for(const SaveDef& save, const std::filesystem::path& file);

}  // namespace karst::game
