// The work of bench.gd, on the library alone: the meshes are made, and then dropped.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <ctime>
#include <thread>

#include <karst/world.hpp>

namespace {

constexpr int digs = 200, frames_for_a_dig = 4, flight_frames = 1200;

double cpu_milliseconds() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
}

void run_frames(karst::World& world, int count) {
    for (int i = 0; i < count; ++i) {
        world.update(1.0 / 60);
        world.take_batches();
        world.take_collision_batches();
        std::this_thread::sleep_for(std::chrono::milliseconds(16));
    }
}

}  // namespace

int main() {
    using namespace karst;
    const auto storage = make_memory_storage();
    const int workers = std::max(1, static_cast<int>(std::thread::hardware_concurrency()) - 1);
    World world = *World::create(
        {.volumes = {{.name = "hills", .base = Terrain{Preset::hills}, .size = {4096, 256, 4096}}}},
        {.threads = workers, .storage = storage.get(), .mesh_output = {MeshMaterials::weights}});
    const auto on_ground = [&](double x, double z, double height) {
        return WorldPos{x, world.ground_height(x, z)->value_or(0) + height, z};
    };
    const std::array viewers{*world.add_viewer({on_ground(0, 0, 2), 4000}),
                             *world.add_viewer(ViewerDef::character(on_ground(0, 0, 2), 32))};
    world.finish_meshing();
    run_frames(world, 120);

    double start = cpu_milliseconds();
    run_frames(world, digs * frames_for_a_dig);
    const double idle = cpu_milliseconds() - start;
    start = cpu_milliseconds();
    for (int i = 0; i < digs; ++i) {
        const std::div_t cell = std::div(i, 15);
        if (!world.edit(
                Dig{{Sphere{on_ground(cell.rem * 2.5 - 17.5, cell.quot * 2.5 - 17.5, 0), 1}}}))
            return 1;
        run_frames(world, frames_for_a_dig);
    }
    std::printf("dig_ms %f\n", (cpu_milliseconds() - start - idle) / digs);

    std::vector<double> times;
    for (int i = 0; i < flight_frames; ++i) {
        start = cpu_milliseconds();
        const WorldPos place = on_ground(i * 0.5, 0, 2);
        for (const ViewerId viewer : viewers) {
            if (!world.move_viewer(viewer, place)) return 1;
        }
        run_frames(world, 1);
        times.push_back(cpu_milliseconds() - start);
    }
    std::ranges::sort(times);
    std::printf("flight_median_ms %f\nflight_99_ms %f\n", times[flight_frames / 2],
                times[flight_frames * 99 / 100]);
}
