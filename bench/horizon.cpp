#include <algorithm>
#include <chrono>
#include <map>
#include <thread>

#include <karst/world.hpp>

#include "gauges.hpp"
#include "workloads.hpp"

namespace karst::bench {
namespace {

constexpr double frame_seconds = 1.0 / 60;

WorldPos over_ground(const World& world, double x, double z, double height) {
    return {x, world.ground_height(x, z)->value() + height, z};
}

/// Keeps every piece, as a game would that has no GPU to hand them to.
class Host {
public:
    /// Whether any visual piece that came holds the point.
    bool take(World& world, WorldPos point = {}) {
        bool holds_point = false;
        for (MeshBatch& batch : world.take_batches()) {
            for (const Piece& piece : batch.pieces) {
                const Vec3 at = piece.transform.to_local(point);
                holds_point = holds_point || (std::min({at.x, at.y, at.z}) >= 0 &&
                                              std::max({at.x, at.y, at.z}) < piece.size);
            }
            apply(batch, visuals_);
        }
        for (MeshBatch& batch : world.take_collision_batches()) apply(batch, collision_);
        return holds_point;
    }

    /// Those that face up by more than any side or the bottom does.
    double ground_triangles() const {
        double triangles = 0;
        for (const auto& [id, piece] : visuals_) {
            const Mesh& mesh = piece.mesh;
            for (std::size_t i = 0; i < mesh.indices.size(); i += 3)
                triangles += mesh.normals[mesh.indices[i]].y > 0.1F ? 1 : 0;
        }
        return triangles;
    }
    double pieces() const { return static_cast<double>(visuals_.size() + collision_.size()); }

private:
    using Pieces = std::map<PieceId, Piece>;

    static void apply(MeshBatch& batch, Pieces& pieces) {
        for (const PieceId& id : batch.removed) pieces.erase(id);
        for (Piece& piece : batch.pieces) pieces[piece.id] = std::move(piece);
    }

    Pieces visuals_, collision_;
};

/// What a flight has seen so far.
struct FlightLog {
    std::vector<double> budgets_used;
    int frames_without_ground = 0;
    int slowest_blast = 0;
    double early_megabytes = 0, late_megabytes = 0;

    void note_memory(const VolumeStats& stats, bool is_early) {
        double& megabytes = is_early ? early_megabytes : late_megabytes;
        megabytes = std::max(
            megabytes, static_cast<double>(stats.visuals.bytes + stats.collision.bytes) / 1e6);
    }

    void report(benchmark::State& state) {
        std::ranges::sort(budgets_used);
        state.counters["budget_p99"] = budgets_used[budgets_used.size() * 99 / 100];
        state.counters["budget_max"] = budgets_used.back();
        state.counters["frames_without_ground"] = frames_without_ground;
        state.counters["slowest_blast"] = slowest_blast;
        state.counters["mesh_MB_early"] = early_megabytes;
        state.counters["mesh_MB_late"] = late_megabytes;
    }
};

}  // namespace

// Start-up is cut into slices as short as any frame's, so that the moment of readiness can be seen.
void stream_horizon(benchmark::State& state, double side, bool visuals) {
    double ready_seconds = 0;
    double peak = 0;
    while (state.KeepRunning()) {
        state.PauseTiming();
        const double heap_before = heap_megabytes();
        state.ResumeTiming();
        const auto start = Clock::now();
        auto world = World::create(
            make_horizon(side),
            {.mesh_budget = {.start_up = MeshBudget{}.streaming}, .visuals = visuals});
        const WorldPos feet = over_ground(*world, 0, 0, 0);
        if (!world->add_viewer(ViewerDef::player(feet + Vec3{.y = 1.6})))
            return state.SkipWithError("no viewer");
        Host host;
        for (bool was_ready = false; world->stats().meshing;) {
            world->update(frame_seconds);
            host.take(*world);
            const bool is_ready = *world->is_ready({feet, 1});
            if (is_ready && !std::exchange(was_ready, true)) ready_seconds += seconds_since(start);
            state.PauseTiming();
            peak = std::max(peak, heap_megabytes() - heap_before);
            state.ResumeTiming();
        }
        state.PauseTiming();
        state.counters["triangles"] = host.ground_triangles();
        state.counters["pieces"] = host.pieces();
        state.ResumeTiming();
    }
    state.counters["ready_ms"] = {ready_seconds * 1000, benchmark::Counter::kAvgIterations};
    state.counters["peak_MB"] = peak;
}

// As on a loading screen. The calling thread is one of the threads.
void mesh_horizon(benchmark::State& state, int threads) {
    while (state.KeepRunning()) {
        auto world = World::create(make_horizon(8000), {.threads = threads - 1});
        if (!world->add_viewer(ViewerDef::player(over_ground(*world, 0, 0, 1.6))))
            return state.SkipWithError("no viewer");
        Host host;
        world->finish_meshing();
        host.take(*world);
        state.PauseTiming();
        state.counters["triangles"] = host.ground_triangles();
        host = {};
        world = Error{};
        state.ResumeTiming();
    }
}

// A minute at 60 frames a second. An update's budget includes that for edits until a blast shows.
void fly_over_horizon(benchmark::State& state, int threads) {
    constexpr int frames = 3600;
    constexpr double speed = 30;
    auto world = World::create(make_horizon(8000), {.threads = threads});
    const auto place_at = [&](double seconds, double height) {
        return over_ground(*world, 0.8 * speed * seconds - 700, 0.6 * speed * seconds - 500,
                           height);
    };
    const ViewerId viewer = *world->add_viewer(ViewerDef::player(place_at(0, 2)));
    world->finish_meshing();
    Host host;
    host.take(*world);
    FlightLog log;
    while (state.KeepRunning()) {
        WorldPos crater;
        int waited = -1;
        for (int frame = 0; frame < frames; ++frame) {
            const double now = frame * frame_seconds;
            if (frame % 60 == 0) {
                crater = place_at(now + 1, -6);
                if (!world->edit(Explosion{crater + Vec3{.y = 6}, 6}))
                    return state.SkipWithError("no blast");
                waited = 0;
            }
            if (!world->move_viewer(viewer, place_at(now, 2)))
                return state.SkipWithError("no viewer");
            const auto start = Clock::now();
            world->update(frame_seconds);
            log.budgets_used.push_back(
                seconds_since(start) /
                (MeshBudget{}.streaming + (waited >= 0 ? MeshBudget{}.edits : 0)));
            if (waited >= 0) log.slowest_blast = std::max(log.slowest_blast, ++waited);
            if (host.take(*world, crater)) waited = -1;
            log.frames_without_ground += *world->is_ready({place_at(now, 0), 2}) ? 0 : 1;
            log.note_memory(world->volumes()[0].stats(), frame < frames / 2);
            if (threads > 0)
                std::this_thread::sleep_until(start + std::chrono::duration<double>(frame_seconds));
        }
    }
    log.report(state);
}

}  // namespace karst::bench
