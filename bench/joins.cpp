#include <cmath>

#include <benchmark/benchmark.h>

#include <karst/client.hpp>
#include <karst/server.hpp>

#include "loop_transport.hpp"
#include "workloads.hpp"

namespace karst::bench {
namespace {

/// Pits 6 m apart, in a spiral from the middle.
void dig_pits(World& world, double radius, std::int64_t chunks) {
    for (int i = 0; world.volumes()[0].stats().chunks < chunks; ++i) {
        const double distance = 3.4 * std::sqrt(i);
        const Vec3 at = Rotation::about({0, 1, 0}, 137.508 * i) * Vec3{distance, 0, 0};
        if (distance > radius ||
            !world.edit(Dig{{Sphere{{at.x, world.ground_height(at.x, at.z)->value(), at.z}, 1.8}}}))
            return;
        world.update(0);
    }
}

}  // namespace

// The time is that of a link at the default rate, until the client has the ground within `reach`.
void join_dug_world(benchmark::State& state, double dug_radius, double reach) {
    constexpr double tick = 1.0 / 30;
    auto world = World::create(make_horizon(8000), {.visuals = false});
    const WorldPos feet{0, world->ground_height(0, 0)->value(), 0};
    dig_pits(*world, dug_radius, 50'000);
    while (state.KeepRunning()) {
        LoopTransport server_end, client_end;
        server_end.join(client_end);
        auto server = Server::create(*world, server_end);
        auto client = Client::create(client_end);
        while (client->replies().empty()) {
            server->update(tick);
            const bool is_new = client->world() == nullptr;
            if (!client->update(tick)) return state.SkipWithError("no server");
            if (!is_new || client->world() == nullptr) continue;
            if (!server->digger({1})->place({feet, feet}, feet) || !client->catch_up(reach))
                return state.SkipWithError("no player");
        }
        if (*client->world()->hash({feet, reach}) != *world->hash({feet, reach}))
            return state.SkipWithError("other ground");
        state.SetIterationTime(server->time());
        state.counters["KB"] = static_cast<double>(client->stats().bytes_received) / 1000;
    }
    state.counters["chunks"] = static_cast<double>(world->volumes()[0].stats().chunks);
}

}  // namespace karst::bench
