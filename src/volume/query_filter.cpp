#include "volume/query_filter.hpp"

#include <algorithm>

#include "core/checks.hpp"

namespace karst::detail {

Result<> check(const QueryFilter& filter, const VolumeSet& volumes) {
    for (const VolumeId id : filter.volumes) {
        if (auto found = volumes.require(id); !found) return found;
    }
    for (const std::string& name : filter.pass_through) {
        const auto lacks = [&](const VolumeState& volume) { return !volume.palette().find(name); };
        if (std::ranges::all_of(volumes.all(), lacks)) {
            return Error{ErrorCode::not_found,
                         "no volume has a material " + in_quotes(name) + " to pass through"};
        }
    }
    return {};
}

std::optional<RockView> rock_of(const VolumeState& volume, const QueryFilter& filter,
                                const Field* voxels) {
    if (filter.volumes.empty() ? is_passable(volume.def())
                               : std::ranges::count(filter.volumes, volume.id()) == 0)
        return {};
    RockView::Materials passed;
    for (const std::string& name : filter.pass_through) {
        if (const MaterialId id = volume.palette().find(name)) passed.set(id.value);
    }
    return RockView(voxels != nullptr ? *voxels : volume, volume.def().style.style, passed);
}

}  // namespace karst::detail
