#include "c/handles.hpp"

namespace karst::c_api {
namespace {

CloudDef cloud_of(const karst_cloud_def& def) {
    SmokeDef smoke;
    set_if_given(smoke.extent, vector_of(def.extent));
    set_if_given(smoke.radii, vector_of(def.radii));
    set_if_given(smoke.colour, std::array{def.colour.x, def.colour.y, def.colour.z});
    set_if_given(smoke.voxel_size, def.voxel_size);
    set_if_given(smoke.opacity, def.opacity);
    set_if_given(smoke.max_voxels, def.max_voxels);
    set_if_given(smoke.expansion, def.expansion);
    set_if_given(smoke.sustain, def.sustain);
    set_if_given(smoke.dissipation, def.dissipation);
    if (def.is_smooth != 0) smoke.noise = 0;
    apply_settings(smoke, def.settings, def.setting_count);
    return {point_of(def.position), smoke};
}

karst_cloud cloud_for_c(const Cloud& cloud, const SmokeGrid& grid) {
    const auto [red, green, blue] = cloud.smoke.colour;
    karst_cloud given{
        sizeof given,       cloud.id.value,      cloud.checksum,   static_cast<int>(cloud.phase),
        {red, green, blue}, cloud.smoke.opacity, to_c(grid.bounds)};
    std::ranges::copy(grid.size, given.voxels);
    std::ranges::copy(grid.changed_from, given.changed_from);
    std::ranges::copy(grid.changed_to, given.changed_to);
    given.density = grid.density.data();
    return given;
}

}  // namespace

}  // namespace karst::c_api

using namespace karst;
using namespace karst::c_api;

karst_status karst_smoke_add(karst_world* world, const karst_cloud_def* def, uint32_t* cloud) {
    return guarded([&] {
        const CloudId id = granted(world_of(world).smoke().add(cloud_of(read(def, "the cloud"))));
        if (cloud != nullptr) *cloud = id.value;
    });
}

karst_status karst_smoke_stop(karst_world* world, uint32_t cloud) {
    return guarded([&] { granted(world_of(world).smoke().stop({cloud})); });
}

karst_status karst_smoke_remove(karst_world* world, uint32_t cloud) {
    return guarded([&] { granted(world_of(world).smoke().remove({cloud})); });
}

karst_status karst_smoke_open_hole(karst_world* world, karst_capsule shape, double seconds) {
    return guarded(
        [&] { granted(world_of(world).smoke().open_hole({capsule_of(shape), {}, seconds})); });
}

karst_status karst_smoke_set_obstacles(karst_world* world, karst_obstacle_fn is_blocked,
                                       void* user) {
    return guarded([&] {
        const auto ask = [=](WorldPos from, WorldPos to) {
            return is_blocked(user, to_c(from), to_c(to)) != 0;
        };
        world_of(world).smoke().set_obstacles(is_blocked != nullptr ? SmokeObstacles(ask)
                                                                    : nullptr);
    });
}

karst_status karst_smoke_report_change(karst_world* world, karst_bounds region) {
    return guarded([&] {
        granted(
            world_of(world).smoke().report_change({point_of(region.min), point_of(region.max)}));
    });
}

karst_status karst_smoke_sight(const karst_world* world, karst_vec3 from, karst_vec3 to,
                               double* thickness, int32_t* is_blocked) {
    return guarded([&] {
        const SmokeSight sight =
            granted(world_of(world).smoke().sight(point_of(from), point_of(to)));
        if (thickness != nullptr) *thickness = sight.thickness;
        if (is_blocked != nullptr) *is_blocked = sight.is_blocked;
    });
}

karst_status karst_smoke_take(karst_world* world, karst_cloud_fn cloud, karst_hole_fn hole,
                              void* user) {
    return guarded([&] {
        Smoke smoke = world_of(world).smoke();
        for (const CloudId id : cloud != nullptr ? smoke.clouds() : std::vector<CloudId>()) {
            const karst_cloud given =
                cloud_for_c(granted(smoke.cloud(id)), granted(smoke.take_grid(id)));
            cloud(user, &given);
        }
        for (const SmokeHole& open : smoke.holes()) {
            if (hole != nullptr)
                hole(user, {to_c(open.shape.from), to_c(open.shape.to), open.shape.radius});
        }
    });
}
