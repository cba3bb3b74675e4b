#pragma once

#include <karst/layout.hpp>
#include <karst/result.hpp>

#include "field/palette.hpp"

namespace karst::detail {

/// Checks the definition, and spells out each default that depends on the palette, a heightmap or a
/// mesh. Completing it again changes nothing.
Result<VolumeDef> complete(VolumeDef def, const Palette& palette);

/// Null unless it is a patch.
inline const Patch* patch_of(const VolumeDef& def) {
    const auto* terrain = std::get_if<Terrain>(&def.base);
    return terrain != nullptr && terrain->patch ? &*terrain->patch : nullptr;
}

/// Whether the map could be that of a complete terrain.
Result<> check_heights(const Heightmap& map, const Terrain& terrain);

}  // namespace karst::detail
