#pragma once

#include <memory>

#include <karst/layout.hpp>
#include <karst/result.hpp>

#include "field/base.hpp"
#include "field/frame.hpp"
#include "field/palette.hpp"

// The one place that asks which kind a volume is.
namespace karst::detail {

/// Checks the definition, and spells out each default that depends on the palette or the heightmap.
/// Completing it again changes nothing.
Result<VolumeDef> complete(VolumeDef def, const Palette& palette);

/// `def` is complete.
std::shared_ptr<const Base> make_base(const VolumeDef& def, const Frame& frame,
                                      const Palette& palette);

}  // namespace karst::detail
