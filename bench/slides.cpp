#include <algorithm>

#include <karst/world.hpp>

#include "workloads.hpp"

namespace karst::bench {

void slump_column(benchmark::State& state, double radius) {
    constexpr double frame = 1.0 / 60;
    Result<World> world =
        World::create({.materials = {{.name = "stone"}, {.name = "sand", .repose = 34}},
                       .volumes = {{.name = "flat", .size = {128, 96, 128}, .fill = "stone"}}});
    if (!world) return state.SkipWithError(world.error().message.c_str());
    while (state.KeepRunning()) {
        const auto built = world->edit(Build{{Cylinder{{}, {0, 6 * radius, 0}, radius}}, "sand"});
        if (!built) return state.SkipWithError(built.error().message.c_str());
        double total = 0;
        double longest = 0;
        int frames = 0;
        for (; world->stats().sliding; ++frames) {
            world->update(frame);
            total += world->timings().slides;
            longest = std::max(longest, world->timings().slides);
        }
        state.counters["voxels"] = static_cast<double>(total_voxels(built->built));
        state.counters["rests_after_s"] = frames * frame;
        state.counters["total_ms"] = total * 1000;
        state.counters["longest_update_ms"] = longest * 1000;
    }
}

}  // namespace karst::bench
