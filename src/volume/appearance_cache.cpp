#include "volume/appearance_cache.hpp"

#include "ground/objects.hpp"
#include "mesh/skin_map.hpp"

namespace karst::detail {
namespace {

Finish cut_finish(const CutFaces& cut, Finish outside) {
    if (!cut.material.empty() || cut.colour)
        return {cut.material, cut.colour.value_or(Finish{}.colour)};
    for (std::size_t i = 0; i < 3; ++i) outside.colour[i] *= cut.tint[i];
    return outside;
}

}  // namespace

std::shared_ptr<const AppearanceDef> AppearanceCache::looks_of(const VolumeDef& def,
                                                               const Palette& palette,
                                                               const std::string& skin) {
    const Object& object = *def.object;
    auto looks = std::make_shared<AppearanceDef>();
    ObjectAppearance& appearance = looks->appearance;
    if (object.skin) {
        std::erase_if(maps_, [](const auto& it) { return it.second.expired(); });
        appearance.skin = maps_[skin].lock();
        if (!appearance.skin)
            maps_[skin] = appearance.skin = std::make_shared<const SkinMap>(object.skin);
        appearance.scale = skin_scale_of(def);
        looks->finishes = object.skin->finishes;
    } else {
        looks->finishes = {
            {.colour = object.colour.value_or(palette[palette.find(def.fill)].look.colour)}};
    }
    appearance.tiling = object.cut.tiling;
    appearance.outside = palette.find(object.outside);
    appearance.inside = palette.find(object.inside);
    appearance.cut_finish = static_cast<std::uint16_t>(looks->finishes.size());
    looks->finishes.push_back(cut_finish(object.cut, looks->finishes.front()));
    return looks;
}

}  // namespace karst::detail
