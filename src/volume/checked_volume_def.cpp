#include "volume/checked_volume_def.hpp"

#include "ground/volume_defaults.hpp"
#include "volume/foliage_checks.hpp"

namespace karst::detail {
namespace {

Result<> check_unstreamed_size(const VolumeDef& def) {
    constexpr double max_resident = 1U << 31;
    const Vec3 voxels = def.size / def.voxel_size;
    if (def.streamed || !(voxels.x * voxels.y * voxels.z > max_resident)) return {};
    return Error{ErrorCode::too_large, "it has " + text_of(voxels.x * voxels.y * voxels.z) +
                                           " voxels; one that is not streamed may have " +
                                           text_of(max_resident)};
}

Result<VolumeDef> complete_volume(const VolumeDef& def, const Palette& palette) {
    auto completed = complete(def, palette);
    if (!completed) return completed;
    if (auto checked = check_unstreamed_size(*completed); !checked) return checked.error();
    if (auto checked = check_foliage(def); !checked) return checked.error();
    return completed;
}

}  // namespace

Result<CheckedVolumeDef> CheckedVolumeDef::of(const VolumeDef& def, const SharedDefs& shared_defs,
                                              const std::shared_ptr<const Base>& rock) {
    auto palette = def.materials.empty() ? shared_defs.palette : make_palette(def.materials);
    auto completed = palette ? complete_volume(def, **palette) : palette.error();
    auto base = !completed ? completed.error()
                : rock     ? rock
                           : make_base(*completed, **palette, shared_defs.generators);
    if (!base) return within("volume " + in_quotes(def.name), base.error());
    CheckedVolumeDef checked_def{*std::move(completed), *std::move(palette), *std::move(base)};
    checked_def.stored = store_volume(checked_def.def, checked_def.assets);
    if (def.object)
        checked_def.looks = shared_defs.appearances->looks_of(checked_def.def, *checked_def.palette,
                                                              skin_of(checked_def.stored));
    return checked_def;
}

Result<std::shared_ptr<const Palette>> make_palette(const std::vector<MaterialDef>& materials) {
    auto palette = Palette::create(materials.empty() ? default_materials() : materials);
    if (!palette) return palette.error();
    return std::make_shared<const Palette>(std::move(*palette));
}

}  // namespace karst::detail
