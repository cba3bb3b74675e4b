#include "volume/query_filter.hpp"

#include <algorithm>

#include "core/checks.hpp"

namespace karst::detail {

Result<> check(const QueryFilter& filter, const VolumeFinder& volumes) {
    for (const VolumeId id : filter.volumes) {
        if (auto found = volumes.require(id); !found) return found;
    }
    for (const std::string& name : filter.pass_through) {
        const auto has_it = [&](const VolumeView& volume) {
            return bool{volume.palette().find(name)};
        };
        if (volumes.any(has_it) == nullptr) {
            return Error{ErrorCode::not_found,
                         "no volume has a material " + in_quotes(name) + " to pass through"};
        }
    }
    return {};
}

bool lets_meet(const QueryFilter& filter, const VolumeView& volume) {
    return filter.volumes.empty() ? volume.traits().is_solid
                                  : std::ranges::count(filter.volumes, volume.id()) > 0;
}

RockView::Materials passed_in(const VolumeView& volume, const QueryFilter& filter) {
    RockView::Materials passed;
    for (const std::string& name : filter.pass_through) {
        if (const MaterialId id = volume.palette().find(name)) passed.set(id.value);
    }
    return passed;
}

RockView rock_of(const VolumeView& volume, const PagedField& voxels, const QueryFilter& filter) {
    return {voxels, volume.style().style, passed_in(volume, filter)};
}

}  // namespace karst::detail
