#pragma once

// A navmesh that follows edits, for C. The rules at the top of karst.h hold here too.

#include <karst/karst.h>

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(modernize-use-using, readability-identifier-naming)

/// A tiled navmesh; see karst::Navigation. Pass the same world to every call.
typedef struct karst_navigation karst_navigation;

/// The settings of a navmesh. See karst::NavigationDef and karst::Agent.
typedef struct karst_navigation_options {
    uint32_t size;  ///< The sizeof this struct.
    /// The agent's body, its highest step, and the water that it walks through, in metres.
    karst_optional_double radius, height, climb, wade;
    karst_optional_double slope;   ///< The steepest ground that it walks, in degrees.
    double cell_size, tile_size;   ///< In metres.
    const karst_model* ground;     ///< The game's own ground; may be null.
    int32_t threads;               ///< Workers to start, 0 to 256.
    const karst_jobs* jobs;        ///< In place of `threads`; may be null.
    karst_optional_double budget;  ///< Seconds after which an update begins no further tile.
} karst_navigation_options;

/// The result of a search. See karst::Path.
typedef struct karst_route {
    uint32_t size;             ///< The sizeof this struct.
    karst_flag reaches_goal;   ///< If 0, it ends as near to the goal as the navmesh allows.
    const karst_vec3* points;  ///< Waypoints on the floor, from the start.
    size_t point_count;        ///< 0 if the start has no floor.
} karst_route;

/// Counters for a debug display. See karst::NavigationStats.
typedef struct karst_navigation_counters {
    uint32_t size;            ///< The sizeof this struct.
    int64_t tiles, polygons;  ///< In the navmesh now.
    int64_t waiting;          ///< Tiles that still need building.
    int64_t built, failed;    ///< Builds so far, and those that were too complex.
} karst_navigation_counters;

/// Receives a route.
typedef void (*karst_route_fn)(void* user, const karst_route* route);
/// Receives the outline of one convex polygon.
typedef void (*karst_polygon_fn)(void* user, const karst_vec3* corners, size_t count);

/// Makes an empty navmesh; karst_navigation_keep says where to build it.
KARST_ADAPTER_API karst_status karst_navigation_create(const karst_navigation_options* options,
                                                       karst_navigation** navigation);
/// Frees a navmesh.
KARST_ADAPTER_API void karst_navigation_destroy(karst_navigation* navigation);
/// Sets the areas in which the navmesh is kept up to date.
KARST_ADAPTER_API karst_status karst_navigation_keep(karst_navigation* navigation,
                                                     const karst_bounds* areas, size_t count);
/// Rebuilds changed tiles; call it after each karst_world_update.
KARST_ADAPTER_API karst_status karst_navigation_update(karst_navigation* navigation,
                                                       const karst_world* world);
/// Blocks until the kept areas reflect every update so far.
KARST_ADAPTER_API karst_status karst_navigation_finish(karst_navigation* navigation,
                                                       const karst_world* world);
/// Searches the navmesh as it is, and builds nothing.
KARST_ADAPTER_API karst_status karst_navigation_find_path(const karst_navigation* navigation,
                                                          karst_vec3 from, karst_vec3 to,
                                                          karst_route_fn take, void* user);
/// First builds the navmesh around two points, up to `max_detour` metres beyond them; 128 is usual.
KARST_ADAPTER_API karst_status karst_navigation_search(karst_navigation* navigation,
                                                       const karst_world* world, karst_vec3 from,
                                                       karst_vec3 to, double max_detour,
                                                       karst_route_fn take, void* user);
/// Makes a task that gives `done` the same, with a navmesh of its own.
KARST_ADAPTER_API karst_status karst_navigation_search_task(const karst_navigation_options* options,
                                                            const karst_world* world,
                                                            karst_vec3 from, karst_vec3 to,
                                                            double max_detour, karst_route_fn done,
                                                            void* user,
                                                            karst_background_task** task);
/// Visits each polygon, for a debug view.
KARST_ADAPTER_API karst_status karst_navigation_polygons(const karst_navigation* navigation,
                                                         karst_polygon_fn visit, void* user);
/// Gives the navmesh's counters.
KARST_ADAPTER_API karst_status karst_navigation_stats(const karst_navigation* navigation,
                                                      karst_navigation_counters* stats);

// NOLINTEND(modernize-use-using, readability-identifier-naming)

#ifdef __cplusplus
}
#endif
