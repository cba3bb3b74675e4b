#pragma once

#include <karst/world.hpp>

namespace karst::editor {

/// As `redefine`. But if a terrain keeps its voxel grid and its tiles while its ground moves, the
/// sculpting of each column moves up or down as far as the unsculpted ground does there.
Result<> redefine_with_riding_sculpting(World& world, const VolumeDef& def,
                                        const Generators& generators);

}  // namespace karst::editor
