#pragma once

#include "field/base.hpp"
#include "ground/level_scale.hpp"
#include "ground/terrain_formulas.hpp"

namespace karst::detail {

/// The ground of a complete terrain that has formulas. Where those give only a height, it is made
/// as a preset's is.
Result<std::shared_ptr<const Base>> make_formula_base(const VolumeDef& def, const Palette& palette,
                                                      const Sides& sides, const LevelScale& gauge);

}  // namespace karst::detail
