#pragma once

#include "field/palette.hpp"
#include "save/stored_layout.hpp"

namespace karst::detail {

/// A volume's definition, checked and with its defaults spelled out.
struct Blueprint {
    /// `shared` is the palette of a volume that has none of its own.
    static Result<Blueprint> of(const VolumeDef& def, std::shared_ptr<const Palette> shared);

    VolumeDef def;
    std::shared_ptr<const Palette> palette;
    StoredLayout::Volume stored;
    Assets assets;
};

/// With no materials, the default ones.
Result<std::shared_ptr<const Palette>> make_palette(const std::vector<MaterialDef>& materials);

Result<> check(const MeshStyle& style);

}  // namespace karst::detail
