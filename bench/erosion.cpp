#include <algorithm>
#include <chrono>

#include <karst/world.hpp>

#include "workloads.hpp"

namespace karst::bench {

void erode_terrain(benchmark::State& state, double side) {
    using Clock = std::chrono::steady_clock;
    const auto milliseconds_since = [](Clock::time_point start) {
        return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
    };
    // The same landforms at any size.
    const Terrain mountains{.preset = Preset::mountains, .relief = 80, .feature_size = 160};
    Result<World> world = World::create(
        {.volumes = {
             {.name = "land", .base = mountains, .size = {side, 256, side}, .voxel_size = 1}}});
    if (!world) return state.SkipWithError(world.error().message.c_str());
    while (state.KeepRunning()) {
        const Result<Erosion> erosion = world->begin_erosion({1}, {.angle = 40});
        if (!erosion) return state.SkipWithError(erosion.error().message.c_str());
        double longest = 0;
        for (Result<bool> has_more = true; has_more && *has_more;) {
            const Clock::time_point start = Clock::now();
            has_more = erosion->step();
            longest = std::max(longest, milliseconds_since(start));
        }
        const Clock::time_point start = Clock::now();
        const Result<EditResult> made = world->finish_erosion(*erosion);
        if (!made) return state.SkipWithError(made.error().message.c_str());
        state.counters["finish_ms"] = milliseconds_since(start);
        state.counters["longest_step_ms"] = longest;
        state.counters["voxels_dug"] = static_cast<double>(total_voxels(made->dug));
    }
    state.counters["per_column"] = {side * side,
                                    benchmark::Counter::kIsRate | benchmark::Counter::kInvert};
}

}  // namespace karst::bench
