#pragma once

#include "edit/brush_grid.hpp"
#include "edit/stroke.hpp"

namespace karst::detail {

/// One pass of a stroke that `works_on_heights`. It reads the top of the grid's ground as a height
/// field along the axis that is nearest to up, moves that, and commits it.
void run_column_pass(const Stroke& stroke, float dither, const Base& base, const Palette& palette,
                     BrushGrid& brush_grid);

}  // namespace karst::detail
