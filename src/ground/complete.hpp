#pragma once

#include <karst/layout.hpp>
#include <karst/result.hpp>

#include "field/palette.hpp"

namespace karst::detail {

/// Checks the definition, and spells out each default that depends on the palette, a heightmap or a
/// mesh. Completing it again changes nothing.
Result<VolumeDef> complete(VolumeDef def, const Palette& palette);

}  // namespace karst::detail
