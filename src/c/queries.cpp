#include <limits>

#include "c/hosts.hpp"
#include "c/lists.hpp"
#include "c/options.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
struct karst_snapshot {
    karst::Snapshot snapshot;
};

namespace karst::c_api {
namespace {

karst_hit hit_for_c(const Sample& sample, karst_vec3 point) {
    return {0,
            sample.solid(),
            point,
            to_c(sample.normal),
            sample.distance,
            sample.volume.value,
            sample.material.value};
}

/// Fills in hits that all have the size of the first.
template <class HitAt>
void write_hits(karst_hit* hits, std::size_t count, HitAt&& hit_at) {
    if (count == 0) return;
    const std::size_t size = size_of(hits, "the first hit");
    for (std::size_t i = 0; i < count; ++i) {
        karst_hit hit = hit_at(i);
        hit.size = static_cast<std::uint32_t>(size);
        std::memcpy(reinterpret_cast<char*>(hits) + i * size, &hit, std::min(size, sizeof hit));
    }
}

/// Asks a world's live view.
template <class Query>
karst_status ask_live(const karst_world* world, Query&& query) {
    if (world == nullptr) return note_failure({.message = "the world is null"});
    return query(&world->view);
}

}  // namespace
}  // namespace karst::c_api

using namespace karst;
using namespace karst::c_api;

karst_status karst_world_ray(const karst_world* world, karst_vec3 origin, karst_vec3 direction,
                             double max_distance, karst_hit* hit) {
    return ask_live(world, [&](const karst_view* view) {
        return karst_view_ray(view, {origin, direction, max_distance}, nullptr, hit);
    });
}

karst_status karst_world_sweep(const karst_world* world, karst_capsule body, karst_vec3 motion,
                               karst_hit* hit) {
    return ask_live(world, [&](const karst_view* view) {
        return karst_view_sweep(view, body, motion, nullptr, hit);
    });
}

karst_status karst_world_overlap(const karst_world* world, karst_capsule body, karst_hit* hit) {
    return ask_live(world, [&](const karst_view* view) {
        return karst_view_overlap(view, body, nullptr, hit);
    });
}

karst_status karst_world_sample(const karst_world* world, karst_vec3 point, karst_hit* hit) {
    return ask_live(world,
                    [&](const karst_view* view) { return karst_view_sample(view, point, hit); });
}

karst_status karst_world_view(const karst_world* world, karst_view** view) {
    return answer(view, [&] { return new karst_view{world_of(world).view()}; });
}

const karst_view* karst_world_live_view(const karst_world* world) {
    return world != nullptr ? &world->view : nullptr;
}

void karst_view_destroy(karst_view* view) {
    if (view != nullptr && view->live == nullptr) delete view;
}

karst_status karst_world_run_parallel(const karst_world* world, size_t count, karst_work_fn work,
                                      void* user) {
    return guarded([&] {
        need(work, "the work");
        world_of(world).run_parallel(count, [&](std::size_t index) { work(user, index); });
    });
}

karst_status karst_view_ray(const karst_view* view, karst_ray ray, const karst_filter* filter,
                            karst_hit* hit) {
    return answer(
        hit, [&] { return to_c(granted(queries_of(view).ray(ray_of(ray), filter_of(filter)))); });
}

karst_status karst_view_rays(const karst_view* view, const karst_ray* rays, size_t count,
                             karst_hit* hits, const karst_filter* filter) {
    return guarded([&] {
        const auto found = granted(queries_of(view).rays(
            converted(array_of(rays, count, "the rays"), ray_of), filter_of(filter)));
        write_hits(hits, count, [&](std::size_t i) { return to_c(found[i]); });
    });
}

karst_status karst_view_sweep(const karst_view* view, karst_capsule body, karst_vec3 motion,
                              const karst_filter* filter, karst_hit* hit) {
    return answer(hit, [&] {
        return to_c(granted(
            queries_of(view).sweep(capsule_of(body), vector_of(motion), filter_of(filter))));
    });
}

karst_status karst_view_overlap(const karst_view* view, karst_capsule body,
                                const karst_filter* filter, karst_hit* hit) {
    return answer(hit, [&] {
        const std::optional<Overlap> it =
            granted(queries_of(view).overlap(capsule_of(body), filter_of(filter)));
        return to_c(it ? std::optional(Hit{it->point, it->normal, it->depth, it->volume,
                                           it->material, it->plant})
                       : std::nullopt);
    });
}

karst_status karst_view_sample(const karst_view* view, karst_vec3 point, karst_hit* hit) {
    return answer(
        hit, [&] { return hit_for_c(granted(queries_of(view).sample(point_of(point))), point); });
}

karst_status karst_view_samples(const karst_view* view, const karst_vec3* points, size_t count,
                                karst_hit* hits) {
    return guarded([&] {
        const auto found = granted(
            queries_of(view).samples(converted(array_of(points, count, "the points"), point_of)));
        write_hits(hits, count, [&](std::size_t i) { return hit_for_c(found[i], points[i]); });
    });
}

karst_status karst_view_pierce(const karst_view* view, karst_ray ray, double max_thickness,
                               const karst_filter* filter, karst_passage_fn visit, void* user) {
    return guarded([&] {
        visit_all(visit, user,
                  granted(queries_of(view).pierce(ray_of(ray), max_thickness, filter_of(filter))),
                  [](const Passage& it) {
                      return karst_passage{sizeof(karst_passage),   it.entry.volume.value,
                                           it.entry.material.value, to_c(it.entry.point),
                                           to_c(it.entry.normal),   to_c(it.exit.point),
                                           to_c(it.exit.normal),    it.entry.distance,
                                           it.thickness(),          it.emerges};
                  });
    });
}

karst_status karst_view_ground_height(const karst_view* view, double x, double z,
                                      const karst_filter* filter, double* height) {
    return answer(height, [&] {
        return granted(queries_of(view).ground_height(x, z, filter_of(filter)))
            .value_or(std::numeric_limits<double>::quiet_NaN());
    });
}

karst_status karst_view_patch_at(const karst_view* view, karst_vec3 point, uint32_t* volume) {
    return answer(volume,
                  [&] { return granted(queries_of(view).patch_at(point_of(point))).value; });
}

karst_status karst_view_hash(const karst_view* view, karst_sphere region, uint64_t* hash) {
    return answer(hash, [&] { return granted(queries_of(view).hash(sphere_of(region))); });
}

karst_status karst_view_count(const karst_view* view, const karst_bounds* region,
                              karst_amount_fn visit, void* user) {
    return guarded([&] {
        need(visit, "the visitor");
        const auto box = region != nullptr ? std::optional(bounds_of(*region)) : std::nullopt;
        for (const Amount& amount : granted(queries_of(view).count(box))) {
            const karst_amount given = to_c(amount);
            visit(user, amount.volume.value, amount.material.value, &given);
        }
    });
}

karst_status karst_view_plants(const karst_view* view, karst_bounds region, const char* type,
                               karst_plant_fn visit, void* user) {
    return guarded([&] {
        visit_all(visit, user, granted(queries_of(view).plants(bounds_of(region), text_of(type))),
                  [](const Plant& plant) { return to_c(plant); });
    });
}

karst_status karst_view_plant_colliders(const karst_view* view, karst_bounds region,
                                        karst_collider_fn visit, void* user) {
    return guarded([&] {
        need(visit, "the visitor");
        for (const auto& [id, shape] : granted(queries_of(view).plant_colliders(bounds_of(region))))
            visit(user, to_c(id), to_c(shape));
    });
}

karst_status karst_view_top_down_map(const karst_view* view, karst_bounds region, int32_t columns,
                                     int32_t rows, karst_map_cell* cells,
                                     const karst_filter* filter) {
    return guarded([&] {
        need(cells, "the place for the cells");
        std::ranges::transform(
            granted(
                queries_of(view).top_down_map(bounds_of(region), columns, rows, filter_of(filter))),
            cells, [](const MapCell& cell) {
                return karst_map_cell{cell.height, cell.volume.value, cell.material.value};
            });
    });
}

karst_status karst_view_snapshot(const karst_view* view, karst_bounds region,
                                 karst_snapshot** snapshot) {
    return answer(snapshot, [&] {
        return new karst_snapshot{granted(queries_of(view).snapshot(bounds_of(region)))};
    });
}

void karst_snapshot_destroy(karst_snapshot* snapshot) { delete snapshot; }

karst_status karst_snapshot_parts(const karst_snapshot* snapshot, size_t* parts) {
    return answer(parts, [&] { return need(snapshot, "the snapshot").snapshot.parts(); });
}

karst_status karst_snapshot_mesh(const karst_snapshot* snapshot, size_t first, size_t end,
                                 karst_piece_fn visit, void* user) {
    return guarded([&] {
        need(visit, "the visitor");
        for (const Piece& piece : need(snapshot, "the snapshot").snapshot.mesh(first, end))
            hand_over(piece, visit, user);
    });
}

karst_status karst_snapshot_water_depth(const karst_snapshot* snapshot, karst_vec3 ground,
                                        double* depth) {
    return answer(depth, [&] {
        return need(snapshot, "the snapshot").snapshot.water_depth(point_of(ground));
    });
}
