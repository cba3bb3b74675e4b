#pragma once

#include <karst/layout.hpp>

#include "table.hpp"

// One reader for each kind of table. They check what a value is; World::create checks its range.
namespace karst::scene {

MaterialDef read_material(Table& table);
VolumeDef read_volume(Table& table);

}  // namespace karst::scene
