#pragma once

#include "ground/make_base.hpp"
#include "save/stored_layout.hpp"
#include "volume/wardrobe.hpp"

namespace karst::detail {

/// What all volumes of a world draw on.
struct Commons {
    std::shared_ptr<const Palette> palette;  ///< For those that have none of their own.
    Generators generators;
    std::shared_ptr<Wardrobe> wardrobe = std::make_shared<Wardrobe>();
};

/// A volume's definition, checked and with its defaults spelled out, and its base.
struct Blueprint {
    /// `rock` is the base of a fragment whose voxels have not been encoded.
    static Result<Blueprint> of(const VolumeDef& def, const Commons& commons,
                                const std::shared_ptr<const Base>& rock = {});

    VolumeDef def;
    std::shared_ptr<const Palette> palette;
    std::shared_ptr<const Base> base;
    StoredLayout::Volume stored;
    Assets assets;
    std::shared_ptr<const Looks> looks;  ///< Of an object.
};

/// With no materials, the default ones.
Result<std::shared_ptr<const Palette>> make_palette(const std::vector<MaterialDef>& materials);

Result<> check(const MeshStyle& style);

}  // namespace karst::detail
