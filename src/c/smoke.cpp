#include "c/definitions.hpp"

namespace karst::c_api {
namespace {

CloudDef cloud_of(const karst_cloud_def& def) {
    SmokeDef smoke;
    set_if_given(smoke.extent, vector_of(def.extent));
    set_if_given(smoke.radii, vector_of(def.radii));
    set_if_given(smoke.colour, colour_of(def.colour));
    set_if_given(smoke.voxel_size, def.voxel_size);
    set_if_given(smoke.opacity, def.opacity);
    set_if_given(smoke.max_voxels, def.max_voxels);
    set_if_given(smoke.expansion, def.expansion);
    set_if_given(smoke.sustain, def.sustain);
    set_if_given(smoke.dissipation, def.dissipation);
    if (def.is_smooth != 0) smoke.noise = 0;
    apply_settings(smoke, def.settings, def.setting_count);
    CloudDef cloud{.position = point_of(def.position), .smoke = smoke, .is_idle = def.is_idle != 0};
    if (def.seed != 0) set_if_given(cloud.seed.emplace(), def.seed, "the seed");
    return cloud;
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
    given.order = grid.order.data();
    given.voxel_count = grid.density.size();
    return given;
}

karst_cloud_state cloud_state_for_c(const Cloud& cloud) {
    return {sizeof(karst_cloud_state),
            cloud.id.value,
            to_c(cloud.position),
            static_cast<int>(cloud.phase),
            cloud.checksum,
            cloud.age,
            cloud.voxels};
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
    return guarded([&] { granted(world_of(world).smoke().report_change(bounds_of(region))); });
}

karst_status karst_smoke_sight(const karst_world* world, karst_vec3 from, karst_vec3 to,
                               double* thickness, karst_flag* is_blocked) {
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
            if (hole != nullptr) hole(user, to_c(open.shape));
        }
    });
}

karst_status karst_smoke_get(const karst_world* world, uint32_t cloud, const char* path,
                             karst_text_fn take, void* user) {
    return guarded([&] {
        give_field(granted(world_of(world).smoke().cloud({cloud})).smoke, path, take, user);
    });
}

karst_status karst_smoke_start(karst_world* world, uint32_t cloud, double age) {
    return guarded([&] { granted(world_of(world).smoke().start({cloud}, age)); });
}

karst_status karst_smoke_reset(karst_world* world, uint32_t cloud) {
    return guarded([&] { granted(world_of(world).smoke().reset({cloud})); });
}

karst_status karst_smoke_open_cone(karst_world* world, karst_capsule shape, double end_radius,
                                   double seconds) {
    return guarded([&] {
        granted(world_of(world).smoke().open_hole({capsule_of(shape), end_radius, seconds}));
    });
}

karst_status karst_smoke_holes(const karst_world* world, karst_cone_fn visit, void* user) {
    return guarded([&] {
        need(visit, "the visitor");
        for (const auto& [shape, end_radius, seconds] : world_of(world).smoke().holes())
            visit(user, to_c(shape), end_radius.value_or(shape.radius), seconds);
    });
}

karst_status karst_smoke_time(const karst_world* world, double* seconds) {
    return answer(seconds, [&] { return world_of(world).smoke().time(); });
}

karst_status karst_smoke_set_time(karst_world* world, double seconds) {
    return guarded([&] { granted(world_of(world).smoke().set_time(seconds)); });
}

karst_status karst_smoke_clouds(const karst_world* world, karst_cloud_state_fn visit, void* user) {
    return guarded([&] {
        const Smoke smoke = world_of(world).smoke();
        visit_all(visit, user, smoke.clouds(),
                  [&](CloudId id) { return cloud_state_for_c(granted(smoke.cloud(id))); });
    });
}

karst_status karst_smoke_state(const karst_world* world, uint32_t cloud, const double* time,
                               karst_cloud_state* state) {
    return answer(state, [&] {
        return cloud_state_for_c(granted(world_of(world).smoke().cloud(
            {cloud}, time != nullptr ? std::optional(*time) : std::nullopt)));
    });
}

karst_status karst_smoke_sight_with(const karst_world* world, karst_vec3 from, karst_vec3 to,
                                    const karst_sight_options* options, karst_sight* sight) {
    return answer(sight, [&] {
        const karst_sight_options own = read_or_default(options, "the options");
        SightOptions wanted{.counts_holes = own.ignores_holes == 0};
        set_if_given(wanted.time, own.time);
        const auto [thickness, depth, is_blocked] =
            granted(world_of(world).smoke().sight(point_of(from), point_of(to), wanted));
        return karst_sight{0, thickness, depth, is_blocked};
    });
}

karst_status karst_smoke_boxes(const karst_world* world, uint32_t cloud, karst_bounds_fn visit,
                               void* user) {
    return guarded([&] {
        visit_all(visit, user, granted(world_of(world).smoke().boxes({cloud})),
                  [](const Bounds& box) { return to_c(box); });
    });
}
