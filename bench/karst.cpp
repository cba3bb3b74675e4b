#include <algorithm>

#include <karst/world.hpp>

#include "workloads.hpp"

namespace karst::bench {
namespace {

std::size_t triangles_in(const std::vector<MeshBatch>& batches) {
    std::size_t triangles = 0;
    for (const MeshBatch& batch : batches) {
        for (const Piece& piece : batch.pieces) triangles += piece.mesh.indices.size() / 3;
    }
    return triangles;
}

/// The rock, with all of it meshed for a viewer.
Result<World> make_world(const Layout& layout, const DigSetting& setting) {
    WorldOptions options{.threads = setting.threads - 1};
    // So that each update shows all that has changed, however long that takes.
    options.mesh_budget.edits = MeshBudget::unlimited;
    auto world = World::create(layout, options);
    if (!world) return world;
    if (auto viewer = world->add_viewer({.collision = setting.collision}); !viewer)
        return viewer.error();
    world->finish_meshing();
    world->take_batches();
    world->take_collision_batches();
    return world;
}

}  // namespace

void dig_with_karst(benchmark::State& state, const Digs& digs, const DigSetting& setting) {
    std::size_t triangles = 0;
    std::size_t collision = 0;
    Result<World> world = Error{};
    while (state.KeepRunning()) {
        state.PauseTiming();
        world = Error{};  // Or tidying up after the last world would fall to the first dig.
        world = make_world(make_layout(digs), setting);
        state.ResumeTiming();
        if (!world) return state.SkipWithError(world.error().message.c_str());
        for (const Sphere& sphere : digs.spheres) {
            const auto dug = digs.in_the_open ? world->edit(Explosion{sphere.centre, sphere.radius})
                                              : world->edit(Dig{{sphere}});
            if (!dug) return state.SkipWithError(dug.error().message.c_str());
            world->update(1.0 / 60);
            triangles += triangles_in(world->take_batches());
            collision += triangles_in(world->take_collision_batches());
        }
    }
    if (setting.collision && collision != triangles)
        return state.SkipWithError("collision and visuals have not the same triangles");
    report_triangles(state, triangles, digs.spheres.size());
}

void work_among_volumes(benchmark::State& state, VolumeWork work, int others) {
    const Digs digs = make_tunnel();
    Layout layout = make_layout(digs);
    for (int i = 0; i < others; ++i) {
        const int row = i / 64;
        layout.volumes.push_back({.name = "block " + std::to_string(i),
                                  .base = Block{},
                                  .position = {400 + 4.0 * (i % 64), 0, 4.0 * (row - 32)},
                                  .size = {2, 2, 2}});
    }
    Result<World> world = make_world(layout, {.collision = true});
    if (!world) return state.SkipWithError(world.error().message.c_str());
    const auto work_at = [&](const Sphere& sphere) {
        if (work == VolumeWork::ray) {
            const auto hit = world->ray({sphere.centre + Vec3{.y = 20}, {.y = -1}, 40});
            return hit && *hit;
        }
        const bool dug = world->edit(Dig{{sphere}}).ok();
        if (work == VolumeWork::dig) return dug;
        world->update(1.0 / 60);
        return triangles_in(world->take_batches()) + triangles_in(world->take_collision_batches()) >
               0;
    };
    while (state.KeepRunning()) {
        if (!std::ranges::all_of(digs.spheres, work_at)) return state.SkipWithError("it failed");
        if (work == VolumeWork::ray) continue;
        state.PauseTiming();
        const bool is_reset = world->reset(world->volumes().front().id()).ok();
        world->finish_meshing();
        world->update(1.0 / 60);
        world->take_batches();
        world->take_collision_batches();
        state.ResumeTiming();
        if (!is_reset) return state.SkipWithError("the rock cannot be reset");
    }
}

}  // namespace karst::bench
