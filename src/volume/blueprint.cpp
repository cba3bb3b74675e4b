#include "volume/blueprint.hpp"

#include "edit/request_checks.hpp"
#include "ground/complete.hpp"
#include "volume/foliage_checks.hpp"

namespace karst::detail {
namespace {

Result<> check_residence(const VolumeDef& def) {
    constexpr double max_resident = 1U << 31;
    const Vec3 voxels = def.size / def.voxel_size;
    if (def.streamed || !(voxels.x * voxels.y * voxels.z > max_resident)) return {};
    return Error{ErrorCode::too_large, "it has " + text_of(voxels.x * voxels.y * voxels.z) +
                                           " voxels; one that is not streamed may have " +
                                           text_of(max_resident)};
}

Result<VolumeDef> complete_volume(const VolumeDef& def, const Palette& palette) {
    if (auto checked = check(def.style); !checked) return checked.error();
    if (auto checked = check(def.collapse); !checked) return within("collapse", checked.error());
    if (auto checked = check(def.tool); !checked) return within("tool", checked.error());
    auto completed = complete(def, palette);
    if (!completed) return completed;
    if (auto checked = check_residence(*completed); !checked) return checked.error();
    if (auto checked = check_foliage(def, palette); !checked) return checked.error();
    return completed;
}

}  // namespace

Result<Blueprint> Blueprint::of(const VolumeDef& def, const Commons& commons,
                                const std::shared_ptr<const Base>& rock) {
    auto palette = def.materials.empty() ? commons.palette : make_palette(def.materials);
    auto completed = palette ? complete_volume(def, **palette) : palette.error();
    auto base = !completed ? completed.error()
                : rock     ? rock
                           : make_base(*completed, **palette, commons.generators);
    if (!base) return within("volume " + in_quotes(def.name), base.error());
    Blueprint blueprint{*std::move(completed), *std::move(palette), *std::move(base)};
    blueprint.stored = store_volume(blueprint.def, blueprint.assets);
    if (def.object)
        blueprint.looks = commons.wardrobe->looks_of(blueprint.def, *blueprint.palette,
                                                     skin_of(blueprint.stored));
    return blueprint;
}

Result<std::shared_ptr<const Palette>> make_palette(const std::vector<MaterialDef>& materials) {
    auto palette = Palette::create(materials.empty() ? default_materials() : materials);
    if (!palette) return palette.error();
    return std::make_shared<const Palette>(std::move(*palette));
}

Result<> check(const MeshStyle& style) {
    return Checks()
        .choice("style", style.style, Style::blocky)
        .range("sharpness", style.sharpness, 0, 1)
        .choice("shading", style.shading.value_or(Shading::flat), Shading::flat)
        .result();
}

}  // namespace karst::detail
