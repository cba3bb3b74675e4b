#include <karst/noise.hpp>
#include <karst/world.hpp>

#include "gauges.hpp"
#include "workloads.hpp"

namespace karst::bench {

// In steps of 50 m, each meshed whole.
void fly_over_endless(benchmark::State& state) {
    constexpr int steps = 400;
    const double heap_before = heap_megabytes();
    Layout layout = make_horizon(1);
    std::get<Terrain>(layout.volumes[0].base).endless = true;
    auto world = World::create(layout);
    const ViewerId viewer = *world->add_viewer({.view_distance = 4000, .collision = true});
    std::array<double, 4> peaks{};
    while (state.KeepRunning()) {
        for (int step = 0; step < steps; ++step) {
            const double x = 40.0 * step;
            const double z = 30.0 * step;
            if (!world->move_viewer(viewer, {x, world->ground_height(x, z)->value() + 2, z}))
                return;
            world->finish_meshing();
            world->update(1);
            world->take_batches();
            world->take_collision_batches();
            const VolumeStats stats = world->volumes()[0].stats();
            const auto meshes =
                static_cast<double>(stats.visuals.bytes + stats.collision.bytes) / 1e6;
            double& peak = peaks[static_cast<std::size_t>(step) * peaks.size() / steps];
            peak = std::max(peak, heap_megabytes() - heap_before + meshes);
        }
    }
    for (std::size_t i = 0; i < peaks.size(); ++i)
        state.counters["MB_to_" + std::to_string(5 * i + 5) + "km"] = peaks[i];
}

void voxelize_with_karst(benchmark::State& state) {
    const std::shared_ptr<const TriangleMesh> mesh = given_mesh();
    if (!mesh) return state.SkipWithError("KARST_BENCH_MESH names no mesh");
    const Layout layout{.volumes = {{.name = "mesh",
                                     .base = MeshSolid{.mesh = mesh, .fit = voxels_along_mesh},
                                     .voxel_size = 1}}};
    while (state.KeepRunning()) {
        if (!World::create(layout)) return state.SkipWithError("no world");
    }
}

// From samples in memory to a save that holds them.
void open_heightmap(benchmark::State& state, int side) {
    auto map = std::make_shared<Heightmap>(
        Heightmap{side, side, std::vector<float>(static_cast<std::size_t>(side) * side)});
    std::vector<double> places;
    places.reserve(static_cast<std::size_t>(side));
    for (int i = 0; i < side; ++i) places.push_back(i / 70.0);
    add_noise(1, places, places, 9000, map->samples);
    for (float& sample : map->samples) sample = std::round(sample);
    const Layout layout{.volumes = {{.name = "map",
                                     .base = Terrain{.heightmap = map},
                                     .size = {2.0 * side, 256, 2.0 * side}}}};
    while (state.KeepRunning()) {
        const double heap_before = heap_megabytes();
        const auto storage = make_memory_storage();
        const auto start = Clock::now();
        auto world = World::create(layout, {.storage = storage.get()});
        state.counters["create_ms"] = seconds_since(start) * 1000;
        if (!world->save()) return state.SkipWithError("no save");
        state.counters["heap_MB"] =
            heap_megabytes() - heap_before + static_cast<double>(map->samples.size()) * 4e-6;
    }
}

}  // namespace karst::bench
