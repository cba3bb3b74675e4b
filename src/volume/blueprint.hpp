#pragma once

#include "ground/make_base.hpp"
#include "save/stored_layout.hpp"

namespace karst::detail {

/// What all volumes of a world draw on.
struct Commons {
    std::shared_ptr<const Palette> palette;  ///< For those that have none of their own.
    Generators generators;
};

/// A volume's definition, checked and with its defaults spelled out, and its base.
struct Blueprint {
    static Result<Blueprint> of(const VolumeDef& def, const Commons& commons);

    VolumeDef def;
    std::shared_ptr<const Palette> palette;
    std::shared_ptr<const Base> base;
    StoredLayout::Volume stored;
    Assets assets;
};

/// With no materials, the default ones.
Result<std::shared_ptr<const Palette>> make_palette(const std::vector<MaterialDef>& materials);

Result<> check(const MeshStyle& style);

}  // namespace karst::detail
