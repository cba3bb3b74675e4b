#pragma once

#include "edit/brush_grid.hpp"
#include "edit/stroke.hpp"

namespace karst::detail {

struct BrushPass {
    const Stroke& stroke;
    const std::uint8_t* resistance;  ///< As BrushGrid gives it, or null.
    const std::int8_t* noise;        ///< For a stroke of noise.
    float dither;                    ///< From 0 to 1: added to a move before it is cut to steps.
};

/// Puts the distances after one pass into `brush_grid.next()`.
void run_pass(const BrushPass& pass, BrushGrid& brush_grid);

}  // namespace karst::detail
