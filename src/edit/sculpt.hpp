#pragma once

#include <span>

#include "edit/draft.hpp"
#include "edit/stroke.hpp"

namespace karst::detail {

struct GroundAround;

/// Adds no rock inside `clips`. The passes of a held brush give the same voxels however they are
/// shared out among strokes.
void sculpt(const Stroke& stroke, const Palette& palette, std::span<const Solid> clips,
            Draft& draft, const GroundAround* around = nullptr);

/// Wears down the ridges around each of the solids, which have just been dug.
void smooth_dig(const DigSmoothing& smoothing, std::span<const Solid> dug, const Palette& palette,
                Draft& draft, const GroundAround* around = nullptr);

}  // namespace karst::detail
