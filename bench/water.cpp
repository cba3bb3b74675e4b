#include <algorithm>
#include <numeric>

#include <karst/client.hpp>
#include <karst/server.hpp>

#include "gauges.hpp"
#include "loop_transport.hpp"
#include "workloads.hpp"

namespace karst::bench {
namespace {

constexpr double water_frame = 1.0 / 60;
/// On the dam, beside the breach.
constexpr WorldPos on_dam{65, 1, 8};

/// 128 m square and 8 m deep. Behind its dam the ground is 12 m lower, out to the world's edge.
World make_lake(const WorldOptions& options) {
    World world = *World::create(
        {.volumes = {{.name = "land", .position = {24, 0, 0}, .size = {192, 48, 144}}}}, options);
    static_cast<void>(world.edit(Dig{{Box{{}, {128, 17, 128}}}}));
    static_cast<void>(world.edit(Dig{{Box{{98, 0, 0}, {60, 24, 150}}}}));
    static_cast<void>(world.water().set_def({.lakes = {{{0, -0.5, 0}}}}));
    return world;
}

void breach_dam(World& world) { static_cast<void>(world.edit(Dig{{Box{{66, 0, 0}, {6, 17, 8}}}})); }

void watch_from(World& world, WorldPos eye) {
    static_cast<void>(world.add_viewer({.position = eye}));
    world.finish_meshing();
    static_cast<void>(world.water().take_batch());
}

/// Reports the water's share of each update, and the time to take its batch.
void time_frames(benchmark::State& state, World& world, double seconds) {
    std::vector<double> frames;
    std::size_t vertices = 0;
    for (int i = 0; i < seconds / water_frame; ++i) {
        world.update(water_frame);
        frames.push_back(world.timings().water + seconds_of([&] {
                             for (const WaterPiece& piece : world.water().take_batch().pieces)
                                 vertices += piece.positions.size();
                         }));
        static_cast<void>(world.take_batches());
    }
    std::ranges::sort(frames);
    const auto count = static_cast<double>(frames.size());
    state.SetIterationTime(std::accumulate(frames.begin(), frames.end(), 0.0) / count);
    state.counters["p99_ms"] = frames[frames.size() * 99 / 100] * 1000;
    state.counters["vertices_per_frame"] = static_cast<double>(vertices) / count;
}

}  // namespace

// With no limit on its time the water keeps up with the clock, so this is the whole cost of that.
void drain_lake(benchmark::State& state) {
    World world = make_lake({.water_budget = MeshBudget::unlimited});
    watch_from(world, on_dam);
    const double before = world.water().totals().cubic_metres();
    breach_dam(world);
    while (state.KeepRunning()) time_frames(state, world, 60);
    state.counters["cubic_metres"] = before;
    state.counters["drained"] = before - world.water().totals().cubic_metres();
}

void rest_lake(benchmark::State& state) {
    World world = make_lake({});
    watch_from(world, on_dam);
    while (state.KeepRunning()) time_frames(state, world, 10);
}

void rest_sea(benchmark::State& state) {
    World world = *World::create({.volumes = {{.name = "island",
                                               .base = Terrain{.preset = Preset::island},
                                               .size = {8000, 256, 8000}}},
                                  .water = {.sea_level = 0}});
    double x = 4000;
    while (x > 0 && world.ground_height(x, 0)->value_or(-1) < 0) x -= 4;
    state.counters["start_ms"] = 1000 * seconds_of([&] { watch_from(world, {x, 2, 0}); });
    for (int i = 0; i < 120; ++i) world.update(water_frame);
    while (state.KeepRunning()) time_frames(state, world, 10);
}

void serve_draining_lake(benchmark::State& state) {
    constexpr double tick = 1.0 / 30, seconds = 60;
    World world = make_lake({.visuals = false, .water_budget = MeshBudget::unlimited});
    LoopTransport server_end, client_end;
    server_end.join(client_end);
    auto server = Server::create(world, server_end);
    auto client = Client::create(client_end);
    double serving = 0;
    const auto kilobytes_in = [&](double time) {
        const std::int64_t before = client->stats().bytes_received;
        serving = 0;
        for (int i = 0; i < time / tick; ++i) {
            serving += seconds_of([&] { server->update(tick); });
            world.update(tick);
            static_cast<void>(client->update(tick));
            if (Digger* digger = server->digger({1}))
                static_cast<void>(digger->place({on_dam, on_dam}, on_dam));
        }
        return static_cast<double>(client->stats().bytes_received - before) / 1000;
    };
    kilobytes_in(30);
    state.counters["resting_KB_per_s"] = kilobytes_in(10) / 10;
    breach_dam(world);
    while (state.KeepRunning()) {
        state.counters["KB_per_s"] = kilobytes_in(seconds) / seconds;
        state.SetIterationTime(serving / (seconds / tick));
    }
}

}  // namespace karst::bench
