#pragma once

#include <karst/layout.hpp>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "field/palette.hpp"
#include "mesh/object_appearance.hpp"

namespace karst::detail {

/// All that gives an object its looks.
struct AppearanceDef {
    ObjectAppearance appearance;
    std::vector<Finish> finishes;
};

/// Makes the looks of objects, so that an object and its fragments share one map of their skin.
class AppearanceCache {
public:
    /// The definition is complete, and of an object. `skin` is the name of that asset.
    std::shared_ptr<const AppearanceDef> looks_of(const VolumeDef& def, const Palette& palette,
                                                  const std::string& skin);

private:
    std::map<std::string, std::weak_ptr<const SkinMap>> maps_;
};

}  // namespace karst::detail
