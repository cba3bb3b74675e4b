#pragma once

#include <karst/scene.hpp>

#include "scene/table.hpp"

namespace karst::scene {

void read_effects(Table& table, EffectsDef& effects);

}  // namespace karst::scene
