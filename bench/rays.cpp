#include <algorithm>
#include <cmath>
#include <numbers>

#include <karst/world.hpp>

#include "workloads.hpp"

namespace karst::bench {
namespace {

/// A number from 0 to 1. Those of one `step`, which is irrational, spread evenly.
double spread(int index, double step) { return std::fmod(index * step, 1); }

WorldPos on_ground(const World& world, WorldPos place) {
    return {place.x, world.ground_height(place.x, place.z)->value(), place.z};
}

/// It meets the ground after 900 m, from straight above or from up to 45° to the side.
Ray ray_from_above(const World& world, WorldPos target, Vec3 heading, double lean) {
    const Vec3 direction = normalized(heading * lean - Vec3{.y = 1});
    return {on_ground(world, target) - direction * 900, direction};
}

/// The lowest line over 800 m of ground that clears all of it by a voxel.
Ray grazing_ray(const World& world, WorldPos start, Vec3 heading) {
    constexpr int metres = 800;
    std::vector<double> heights;
    for (int at = 0; at <= metres; ++at)
        heights.push_back(on_ground(world, start + heading * at).y);
    const auto start_height = [&](double slope) {
        double height = heights[0];
        for (int at = 1; at <= metres; ++at) height = std::max(height, heights[at] - slope * at);
        return height + 0.25;
    };
    std::vector<double> slopes;
    for (int step = -100; step <= 100; ++step) slopes.push_back(step * 0.001);
    const double slope =
        std::ranges::min(slopes, {}, [&](double s) { return start_height(s) + s * metres / 2; });
    return {{start.x, start_height(slope), start.z}, heading + Vec3{.y = slope}, metres};
}

/// So many, and so far apart, that none finds the chunks of its last turn in a cache.
std::vector<Ray> make_rays(const World& world, RayPath path) {
    std::vector<Ray> rays;
    for (int i = 0; i < (path == RayPath::down ? 8192 : 512); ++i) {
        const WorldPos place{6000 * spread(i, std::numbers::sqrt2) - 3000, 0,
                             6000 * spread(i, std::numbers::sqrt3) - 3000};
        const Vec3 heading =
            Rotation::about({.y = 1}, 360 * spread(i, std::numbers::phi)) * Vec3{.x = 1};
        rays.push_back(path == RayPath::down
                           ? ray_from_above(world, place, heading, spread(i, std::numbers::e))
                           : grazing_ray(world, place, heading));
    }
    return rays;
}

/// As a game's characters cast them: from 2 m above a square of 256 m, down and up to 45° aside.
std::vector<Ray> make_batch(const World& world) {
    constexpr int places = 10'000, rays_from_each = 100;
    std::vector<WorldPos> eyes;
    for (int i = 0; i < places; ++i) {
        const WorldPos place{256 * spread(i, std::numbers::sqrt2) - 128, 0,
                             256 * spread(i, std::numbers::sqrt3) - 128};
        eyes.push_back(on_ground(world, place) + Vec3{.y = 2});
    }
    std::vector<Ray> rays;
    for (int i = 0; i < places * rays_from_each; ++i) {
        const Vec3 heading =
            Rotation::about({.y = 1}, 360 * spread(i, std::numbers::phi)) * Vec3{.x = 1};
        rays.push_back({eyes[i % places], heading * spread(i, std::numbers::e) - Vec3{.y = 1}, 50});
    }
    return rays;
}

}  // namespace

void cast_with_karst(benchmark::State& state, RayPath path) {
    const auto world = World::create(make_horizon(8000));
    if (!world) return state.SkipWithError(world.error().message.c_str());
    // The library calls this several times, and aiming takes far longer than casting.
    static std::array<std::vector<Ray>, 2> aimed;
    std::vector<Ray>& rays = aimed[static_cast<std::size_t>(path)];
    if (rays.empty()) rays = make_rays(*world, path);

    double metres = 0;
    for (std::size_t i = 0; state.KeepRunning(); ++i) {
        const Ray& ray = rays[i % rays.size()];
        const std::optional<Hit> hit = *world->ray(ray);
        metres += hit ? hit->distance : ray.max_distance;
    }
    state.counters["metres"] = {metres, benchmark::Counter::kAvgIterations};
}

void cast_batch(benchmark::State& state, int threads) {
    const auto world = World::create(make_horizon(8000), {.threads = threads - 1});
    if (!world) return state.SkipWithError(world.error().message.c_str());
    const std::vector<Ray> rays = make_batch(*world);
    Result<std::vector<std::optional<Hit>>> hits;
    while (state.KeepRunning()) hits = world->rays(rays);
    if (!hits) return state.SkipWithError(hits.error().message.c_str());
    state.counters["hits"] = static_cast<double>(std::ranges::count_if(
        *hits, [](const std::optional<Hit>& hit) { return hit.has_value(); }));
}

}  // namespace karst::bench
