#include <algorithm>
#include <span>
#include <stdexcept>
#include <thread>

#include <karst/bullet.hpp>

#include "gauges.hpp"
#include "workloads.hpp"

namespace karst::bench {
namespace {

template <class T>
T granted(Result<T> result) {
    if (!result) throw std::runtime_error(result.error().message);
    return *std::move(result);
}

constexpr MeshBudget no_budget{MeshBudget::unlimited, MeshBudget::unlimited, MeshBudget::unlimited};

VolumeDef rolling_hills() {
    return {.name = "hills", .base = Terrain{.preset = Preset::hills, .seed = 7, .relief = 6}};
}

/// In rows 2 m apart, in the air over the hills.
Layout stones(int count, int per_row) {
    Layout layout{.volumes = {rolling_hills()}};
    for (int i = 0; i < count; ++i) {
        const int row = i / per_row;
        layout.volumes.push_back({.name = "stone " + std::to_string(i),
                                  .base = Block{},
                                  .position = {i % per_row * 2.0 - per_row, 7, row * 2.0 - per_row},
                                  .rotation = Rotation::from_degrees({i * 17.0, i * 5.0, i * 29.0}),
                                  .size = {0.8, 1.4, 0.6},
                                  .voxel_size = 0.1,
                                  .object = Object{}});
    }
    return layout;
}

/// Each drops one concave fragment.
void break_stones(World& world) {
    for (const Volume& stone : world.volumes()) {
        const WorldPos neck = stone.transform().to_world({0, -0.2, 0});
        if (stone.def().object)
            granted(world.edit(Dig{{Sphere{neck, 0.55}}}, {.volume = stone.id()}));
    }
}

}  // namespace

void carve_object(benchmark::State& state, int cells) {
    const VolumeDef block{
        .name = "block", .base = Block{}, .size = {2, 2, 2}, .object = Object{.cells = cells}};
    World world = granted(World::create({.volumes = {block}}, {.mesh_budget = no_budget}));
    const double voxel = 2.0 / cells;
    const auto show = [&] {
        world.update(0);
        world.finish_meshing();
        benchmark::DoNotOptimize(world.take_batches());
        benchmark::DoNotOptimize(world.take_collision_batches());
    };
    show();
    int count = 0;
    for ([[maybe_unused]] const auto iteration : state) {
        // All over the top, so that as many carves meet the borders of pieces as in play.
        ++count;
        const WorldPos centre{std::fmod(count * 0.7549, 1.4) - 0.7, 1,
                              std::fmod(count * 0.5698, 1.4) - 0.7};
        state.SetIterationTime(seconds_of([&] {
            granted(world.edit(Dig{{Sphere{centre, 6 * voxel}}}));
            show();
        }));
        granted(world.undo());
        show();
    }
}

void carve_large_body(benchmark::State& state, int cells) {
    const VolumeDef ball{.name = "ball",
                         .base = Block{.shape = BlockShape::ellipsoid},
                         .position = {0, 12, 0},
                         .size = {10, 10, 10},
                         .collapse = {.faces = {}},
                         .object = Object{.cells = cells}};
    for ([[maybe_unused]] const auto iteration : state) {
        BulletPhysics physics;
        World world = granted(World::create({.volumes = {rolling_hills(), ball}},
                                            {.threads = 1, .visuals = false, .physics = &physics}));
        const Volume body = *world.volume("ball");
        const auto start = Clock::now();
        state.SetIterationTime(
            seconds_of([&] { granted(world.edit(Dig{{Sphere{{5, 12, 0}, 0.5}}})); }));
        double longest = 0;
        while (body.transform().position.y == ball.position.y) {
            longest = std::max(longest, seconds_of([&] { world.update(1.0 / 60); }));
            std::this_thread::sleep_for(std::chrono::milliseconds(2));
        }
        state.counters["longest_update_ms"] = longest * 1000;
        state.counters["seconds_until_it_falls"] = seconds_since(start);
    }
}

void tick_among_fragments(benchmark::State& state, int count) {
    constexpr double tick = 1.0 / 30;
    BulletPhysics physics;
    World world = granted(
        World::create(stones(count, 45), {.threads = 1, .visuals = false, .physics = &physics}));
    break_stones(world);
    std::vector<double> ticks{tick};
    for ([[maybe_unused]] const auto iteration : state) {
        // A server passes on the time that has really gone by.
        const double due = std::max(ticks.back(), tick);
        ticks.push_back(seconds_of([&] { world.update(due); }));
        state.SetIterationTime(ticks.back());
    }
    state.counters["longest_ms"] = std::ranges::max(std::span(ticks).subspan(1)) * 1000;
    state.counters["moving"] =
        static_cast<double>(std::ranges::count(world.fragments(), false, &Fragment::is_resting));
}

void move_fragments(benchmark::State& state, int count) {
    constexpr int frames = 120;
    BulletPhysics physics;
    World world =
        granted(World::create(stones(count, 15), {.mesh_budget = no_budget, .physics = &physics}));
    break_stones(world);
    for (int i = 0; i < 60; ++i) world.update(1.0 / 60);
    double moving = 0;
    for ([[maybe_unused]] const auto iteration : state) {
        double seconds = 0;
        for (int i = 0; i < frames; ++i) {
            seconds += seconds_of([&] {
                world.update(1.0 / 60);
                benchmark::DoNotOptimize(world.take_batches());
            });
            moving += static_cast<double>(
                std::ranges::count(world.fragments(), false, &Fragment::is_resting));
        }
        state.SetIterationTime(seconds / frames);
    }
    state.counters["moving"] = {moving / frames, benchmark::Counter::kAvgIterations};
}

void hand_over_pieces(benchmark::State& state) {
    double meshing = 0, handing = 0;
    for ([[maybe_unused]] const auto iteration : state) {
        World world = granted(World::create({.volumes = {rolling_hills()}}, {.visuals = false}));
        granted(world.add_viewer(ViewerDef::character({}, 60)));
        meshing += seconds_of([&] { world.finish_meshing(); });
        const std::vector<MeshBatch> batches = world.take_collision_batches();
        BulletPhysics physics;
        const double seconds = seconds_of([&] {
            for (const MeshBatch& batch : batches) physics.apply(batch);
        });
        state.SetIterationTime(seconds);
        handing += seconds;
        const PieceStats made = world.volumes()[0].stats().collision;
        state.counters["pieces"] = static_cast<double>(made.pieces);
        state.counters["triangles"] = static_cast<double>(made.triangles);
    }
    state.counters["share_of_meshing"] = handing / meshing;
}

}  // namespace karst::bench
