#pragma once

#include <set>
#include <string>

#include <karst/scene.hpp>

namespace karst::scene {

/// As read_scene, for a save that has these volumes and their ground. Where the file of one is
/// refused although release 1 read it, the scene gets a warning, and any shape in its place.
Result<Scene> read_scene_for_saved(const std::filesystem::path& file,
                                   std::set<std::string> volumes);

}  // namespace karst::scene
