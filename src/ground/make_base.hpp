#pragma once

#include <karst/generator.hpp>

#include "field/base.hpp"
#include "field/frame.hpp"
#include "field/palette.hpp"
#include "ground/heights.hpp"

namespace karst::detail {

/// `def` is complete. Past this, nothing asks which kind a volume is. `mapped` takes the place of
/// a terrain's heightmap, and then `survey` is that of its splines; see survey_splines.
Result<std::shared_ptr<const Base>> make_base(const VolumeDef& def, const Palette& palette,
                                              const Generators& generators,
                                              const std::shared_ptr<const Heights>& mapped = {},
                                              std::span<const double> survey = {});
Frame frame_of(const VolumeDef& def);
/// All of a patch but its margin, or of an interior but its wall.
std::optional<Solid> workable_of(const VolumeDef& def);

}  // namespace karst::detail
