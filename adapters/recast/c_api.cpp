#include <karst/navigation.h>
#include <karst/navigation.hpp>

#include "c/handles.hpp"
#include "c/options.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
struct karst_navigation {
    std::shared_ptr<karst::JobSystem> jobs;
    mutable karst::Navigation navigation;
};

namespace karst::c_api {
namespace {

NavigationDef navigation_def_of(const karst_navigation_options& own, JobSystem* jobs) {
    NavigationDef def{.threads = own.threads, .jobs = jobs};
    set_if_given(def.agent.radius, own.radius);
    set_if_given(def.agent.height, own.height);
    set_if_given(def.agent.climb, own.climb);
    set_if_given(def.agent.wade, own.wade);
    set_if_given(def.agent.slope, own.slope);
    set_if_given(def.cell_size, own.cell_size);
    set_if_given(def.tile_size, own.tile_size);
    set_if_given(def.budget, own.budget);
    if (own.ground != nullptr) def.ground = own.ground->mesh;
    return def;
}

Navigation& navigation_in(const karst_navigation* handle) {
    return need(handle, "the navigation").navigation;
}

void give_route(const Path& path, karst_route_fn take, void* user) {
    const std::vector<karst_vec3> points = all_to_c(path.points);
    const karst_route given{sizeof given, path.reaches_goal, points.data(), points.size()};
    need(take, "the function")(user, &given);
}

}  // namespace
}  // namespace karst::c_api

using namespace karst;
using namespace karst::c_api;

karst_status karst_navigation_create(const karst_navigation_options* options,
                                     karst_navigation** navigation) {
    return answer(navigation, [&] {
        const karst_navigation_options own = read_or_default(options, "the options");
        const std::shared_ptr<JobSystem> jobs = jobs_of(own.jobs);
        return new karst_navigation{
            jobs, granted(Navigation::create(navigation_def_of(own, jobs.get())))};
    });
}

void karst_navigation_destroy(karst_navigation* navigation) { delete navigation; }

karst_status karst_navigation_keep(karst_navigation* navigation, const karst_bounds* areas,
                                   size_t count) {
    return guarded([&] {
        granted(navigation_in(navigation)
                    .keep(converted(array_of(areas, count, "the areas"), bounds_of)));
    });
}

karst_status karst_navigation_update(karst_navigation* navigation, const karst_world* world) {
    return guarded([&] { granted(navigation_in(navigation).update(world_of(world))); });
}

karst_status karst_navigation_finish(karst_navigation* navigation, const karst_world* world) {
    return guarded([&] { granted(navigation_in(navigation).finish(world_of(world))); });
}

karst_status karst_navigation_find_path(const karst_navigation* navigation, karst_vec3 from,
                                        karst_vec3 to, karst_route_fn take, void* user) {
    return guarded([&] {
        give_route(granted(navigation_in(navigation).find_path(point_of(from), point_of(to))), take,
                   user);
    });
}

karst_status karst_navigation_search(karst_navigation* navigation, const karst_world* world,
                                     karst_vec3 from, karst_vec3 to, double max_detour,
                                     karst_route_fn take, void* user) {
    return guarded([&] {
        give_route(granted(navigation_in(navigation)
                               .search(world_of(world), point_of(from), point_of(to), max_detour)),
                   take, user);
    });
}

karst_status karst_navigation_search_task(const karst_navigation_options* options,
                                          const karst_world* world, karst_vec3 from, karst_vec3 to,
                                          double max_detour, karst_route_fn done, void* user,
                                          karst_background_task** task) {
    return answer(task, [&] {
        need(done, "the function");
        const karst_navigation_options own = read_or_default(options, "the options");
        const std::shared_ptr<JobSystem> jobs = jobs_of(own.jobs);
        // The task keeps the jobs alive.
        return new_task(Navigation::search_task(navigation_def_of(own, jobs.get()), world_of(world),
                                                point_of(from), point_of(to), max_detour),
                        [done, user, jobs](const Path& path) { give_route(path, done, user); });
    });
}

karst_status karst_navigation_polygons(const karst_navigation* navigation, karst_polygon_fn visit,
                                       void* user) {
    return guarded([&] {
        need(visit, "the visitor");
        for (const std::vector<WorldPos>& outline : navigation_in(navigation).polygons())
            visit(user, all_to_c(outline).data(), outline.size());
    });
}

karst_status karst_navigation_stats(const karst_navigation* navigation,
                                    karst_navigation_counters* stats) {
    return answer(stats, [&] {
        const auto [tiles, polygons, waiting, built, failed] = navigation_in(navigation).stats();
        return karst_navigation_counters{0, tiles, polygons, waiting, built, failed};
    });
}
