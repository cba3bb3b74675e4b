#include "c/handles.hpp"
#include "c/lists.hpp"

using namespace karst;
using namespace karst::c_api;

karst_status karst_volume_trace(const karst_world* world, uint32_t volume, const char* spline,
                                karst_spline_station_fn visit, void* user) {
    return guarded([&] {
        const Volume owner = volume_in(world, volume);
        const auto* terrain = std::get_if<Terrain>(&owner.def().base);
        const auto all = terrain != nullptr ? terrain->splines : std::span<const Spline>();
        const auto found = std::ranges::find(all, text_of(spline), &Spline::name);
        if (found == all.end())
            refuse("the volume has no spline called " + text_of(spline), ErrorCode::not_found);
        visit_all(visit, user, granted(owner.trace(*found)), [](const SplineStation& it) {
            return karst_spline_station{to_c(it.position), it.width,
                                        static_cast<std::uint32_t>(it.point)};
        });
    });
}
