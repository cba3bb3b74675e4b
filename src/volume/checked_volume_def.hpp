#pragma once

#include "ground/make_base.hpp"
#include "save/stored_layout.hpp"
#include "schema/field_checks.hpp"
#include "volume/appearance_cache.hpp"

namespace karst::detail {

/// What all volumes of a world draw on.
struct SharedDefs {
    std::shared_ptr<const Palette> palette;  ///< For those that have none of their own.
    Generators generators;
    std::shared_ptr<AppearanceCache> appearances = std::make_shared<AppearanceCache>();
};

/// A volume's definition, checked and with its defaults spelled out, and its base.
struct CheckedVolumeDef {
    /// `rock` is the base of a fragment whose voxels have not been encoded.
    static Result<CheckedVolumeDef> of(const VolumeDef& def, const SharedDefs& shared_defs,
                                       const std::shared_ptr<const Base>& rock = {});

    VolumeDef def;
    std::shared_ptr<const Palette> palette;
    std::shared_ptr<const Base> base;
    StoredLayout::Volume stored;
    Assets assets;
    std::shared_ptr<const AppearanceDef> looks;  ///< Of an object.
};

/// With no materials, the default ones.
Result<std::shared_ptr<const Palette>> make_palette(const std::vector<MaterialDef>& materials);

}  // namespace karst::detail
