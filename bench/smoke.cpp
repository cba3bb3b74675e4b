#include <algorithm>
#include <karst/world.hpp>

#include "gauges.hpp"
#include "workloads.hpp"

namespace karst::bench {
namespace {

Result<World> make_hills() {
    return World::create({.volumes = {{.name = "hills",
                                       .base = Terrain{.preset = Preset::hills},
                                       .size = {512, 64, 512},
                                       .voxel_size = 0.25}}});
}

WorldPos on_ground(const World& world, double x, double z) {
    return {x, (*world.ground_height(x, z)).value_or(0) + 0.5, z};
}

}  // namespace

void spread_cloud(benchmark::State& state, int voxels) {
    Result<World> world = make_hills();
    const CloudDef def{on_ground(*world, 0, 0), {.extent = {64, 48, 64}, .max_voxels = voxels}};
    Smoke smoke = world->smoke();
    while (state.KeepRunning()) {
        const CloudId id = *smoke.add(def);
        if (smoke.cloud(id, 5)->voxels != voxels || !smoke.remove(id))
            return state.SkipWithError("the cloud is not whole");
    }
}

// All start in one frame. Each frame has every cloud's grid and 32 sight lines, and one in six a
// dig.
void run_many_clouds(benchmark::State& state) {
    Result<World> world = make_hills();
    Smoke smoke = world->smoke();
    std::vector<WorldPos> places;
    places.reserve(32);
    for (int row = 0; row < 4; ++row) {
        for (int column = 0; column < 8; ++column)
            places.push_back(on_ground(*world, column * 9.0, row * 9.0));
    }
    std::vector<double> updates, frames;
    while (state.KeepRunning()) {
        for (const WorldPos place : places)
            static_cast<void>(smoke.add({place, {.max_voxels = 4000}}));
        for (std::size_t frame = 0; !smoke.clouds().empty(); ++frame) {
            if (frame % 6 == 0)
                static_cast<void>(world->edit(Dig{{Sphere{
                    places[frame / 6 % 32] - Vec3{.y = static_cast<double>(frame) / 400}, 1}}}));
            updates.push_back(seconds_of([&] { world->update(1.0 / 60); }));
            if (frame < places.size()) continue;
            frames.push_back(seconds_of([&] {
                for (const CloudId id : smoke.clouds())
                    benchmark::DoNotOptimize(smoke.take_grid(id));
                for (const WorldPos place : places)
                    benchmark::DoNotOptimize(smoke.sight(place, places[0]));
            }));
        }
    }
    std::ranges::sort(updates);
    std::ranges::sort(frames);
    state.counters["update_p99_budgets"] =
        updates[updates.size() * 99 / 100] / WorldOptions{}.smoke_budget;
    state.counters["update_median_ms"] = updates[updates.size() / 2] * 1000;
    state.counters["grids_and_sight_ms"] = frames[frames.size() / 2] * 1000;
}

}  // namespace karst::bench
