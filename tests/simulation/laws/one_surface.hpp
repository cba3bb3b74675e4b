#pragma once

#include <vector>

#include <karst/world.hpp>

namespace karst::simulation {

/// A part of the law one-world. Around each of the small volumes of the ground, the meshes lack no
/// surface that rays find, and show none twice.
void check_surface(const World& world, const std::vector<Volume>& ground);

}  // namespace karst::simulation
