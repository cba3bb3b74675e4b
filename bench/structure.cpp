#include <algorithm>
#include <cmath>
#include <thread>

#include <karst/world.hpp>

#include "gauges.hpp"
#include "workloads.hpp"

namespace karst::bench {
namespace {

constexpr double update_seconds = 1.0 / 60;
constexpr int building_floors = 10;
constexpr double storey_height = 3.5;

WorldPos pillar_at(int index, double height) {
    const int row = index / 4;
    return {index % 4 * 6.0 - 9, height, row * 6.0 - 9};
}

Result<World> make_building(int threads) {
    const VolumeDef site{.name = "site", .size = {48, 96, 48}, .voxel_size = 0.25, .fill = "stone"};
    Result<World> world = World::create(
        {.materials = {{.name = "stone"}, {.name = "concrete", .strength = Strength{}}},
         .volumes = {site}},
        {.threads = threads});
    std::vector<Shape> parts;
    constexpr double height = building_floors * storey_height;
    parts.reserve(building_floors + 16);
    for (int floor = 1; floor <= building_floors; ++floor)
        parts.emplace_back(Box{{0, floor * storey_height - 0.25, 0}, {20, 0.5, 20}});
    for (int pillar = 0; pillar < 16; ++pillar)
        parts.emplace_back(Box{pillar_at(pillar, height / 2), {1, height, 1}});
    for (const Shape& part : parts) {
        if (auto built = world->edit(Build{{part}, "concrete"}); !built) return built.error();
    }
    while (world->structure().is_solving()) world->update(update_seconds);
    return world;
}

double percentile_of(std::vector<double> values, std::size_t percent) {
    std::ranges::sort(values);
    return values[(values.size() - 1) * percent / 100];
}

}  // namespace

// Frames keep to real time, so that a worker gets as long as it would in a game.
void demolish_building(benchmark::State& state, int threads) {
    Result<World> world = make_building(threads);
    if (!world) return state.SkipWithError(world.error().message.c_str());
    const std::int64_t whole = total_voxels(*world->count(), "concrete");
    std::vector<double> updates;
    double down_after = 0;
    while (state.KeepRunning()) {
        for (int pillar = 0; pillar < 12; ++pillar)
            static_cast<void>(world->edit(Dig{{Sphere{pillar_at(pillar, 1.5), 1.2}}}));
        std::int64_t fallen = 0;
        for (int frame = 1; frame <= 120 || world->structure().is_solving(); ++frame) {
            const double spent = seconds_of([&] { world->update(update_seconds); });
            updates.push_back(world->timings().structure);
            for (const Edited& edited : world->events().edited) fallen += total_voxels(edited.fell);
            if (down_after == 0 && fallen > whole * 9 / 10) down_after = frame * update_seconds;
            std::this_thread::sleep_for(std::chrono::duration<double>(update_seconds - spent));
        }
    }
    if (down_after == 0) return state.SkipWithError("the building stands");
    const double budget = WorldOptions{}.structure_budget;
    const auto inside = std::ranges::count_if(updates, [&](double it) { return it <= budget; });
    state.counters["down_after_s"] = down_after;
    state.counters["inside_budget_percent"] =
        100.0 * static_cast<double>(inside) / static_cast<double>(updates.size());
    state.counters["update_p99_budgets"] = percentile_of(updates, 99) / budget;
    state.counters["longest_update_ms"] = percentile_of(updates, 100) * 1000;
}

void dig_and_solve(benchmark::State& state, StrongRock strong) {
    std::vector<MaterialDef> materials = default_materials();
    if (strong == StrongRock::elsewhere) materials.push_back({.name = "concrete"});
    for (MaterialDef& material : materials) {
        if (strong == StrongRock::dug || material.name == "concrete") material.strength.emplace();
    }
    Result<World> world = World::create(
        {.materials = materials,
         .volumes = {
             {.name = "hills", .base = Terrain{.preset = Preset::hills}, .voxel_size = 0.25}}});
    std::vector<double> digs, solves;
    for (int count = 0; state.KeepRunning(); ++count) {
        WorldPos place{std::fmod(count * 7.549, 100) - 50, 0, std::fmod(count * 5.698, 100) - 50};
        place.y = world->ground_height(place.x, place.z)->value_or(0);
        digs.push_back(
            seconds_of([&] { static_cast<void>(world->edit(Dig{{Sphere{place, 1.5}}})); }));
        solves.push_back(0);
        do {
            world->update(update_seconds);
            solves.back() += world->timings().structure;
        } while (world->structure().is_solving());
    }
    state.counters["dig_median_ms"] = percentile_of(digs, 50) * 1000;
    state.counters["solve_median_ms"] = percentile_of(solves, 50) * 1000;
}

}  // namespace karst::bench
