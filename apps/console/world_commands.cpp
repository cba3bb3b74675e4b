#include <fmt/format.h>

#include <karst/import.hpp>

#include "console/ask.hpp"
#include "console/command.hpp"
#include "scene/user_text.hpp"

namespace karst::console {
namespace {

constexpr double longest_tick_seconds = 3600;

Result<Fields> export_file(game::Session& session, const Arguments& arguments) {
    const auto viewer = arguments.has(1) ? std::optional(arguments.position(1)) : std::nullopt;
    const Result<std::int64_t> triangles = run(
        session, export_surface_task(session.world(), portable_path(arguments.text(0)), viewer));
    if (!triangles) return triangles.error();
    return Fields{{"triangles", *triangles}};
}

Result<Fields> tick(game::Session& session, const Arguments& arguments) {
    const double seconds = arguments.number(0);
    if (seconds < 0 || seconds > longest_tick_seconds) {
        return Error{.message = fmt::format("SECONDS is {}; it must be from 0 to {}", seconds,
                                            longest_tick_seconds)};
    }
    return no_fields(session.play({}, seconds));
}

Result<Fields> settle(game::Session& session, const Arguments& /*arguments*/) {
    constexpr double step_seconds = 0.1;
    for (int step = 0; session.world().stats().sliding; ++step) {
        if (step * step_seconds >= longest_tick_seconds) {
            return Error{
                .message = fmt::format("the ground still slides after {} s", longest_tick_seconds)};
        }
        if (auto played = session.play({}, step_seconds); !played) return played.error();
    }
    return Fields{};
}

Result<Fields> wait(game::Session& session, const Arguments& /*arguments*/) {
    return no_fields(session.catch_up());
}

Result<Fields> stats(game::Session& session, const Arguments& /*arguments*/) {
    Counts counts = session.stats();
    Rows volumes;
    for (const Volume& volume : session.world().volumes()) {
        const VolumeStats own = volume.stats();
        counts["edited_chunks"] += own.chunks;
        volumes.push_back({{"volume", volume.def().name},
                           {"chunks", own.chunks},
                           {"chunk_bytes", own.chunk_bytes},
                           {"pieces", own.visuals.pieces},
                           {"triangles", own.visuals.triangles},
                           {"collision_pieces", own.collision.pieces},
                           {"collision_triangles", own.collision.triangles},
                           {"mesh_bytes", own.visuals.bytes + own.collision.bytes},
                           {"queued", own.visuals.queued + own.collision.queued}});
    }
    Fields fields;
    for (const auto& [name, count] : counts) fields.push_back({name, count});
    if (session.authority() != nullptr && session.authority()->has_save()) {
        fields.push_back({"unsaved", session.world().stats().unsaved});
    }
    if (session.authority() != nullptr)
        fields.push_back({"sliding", session.world().stats().sliding});
    fields.push_back({"volumes", std::move(volumes)});
    return fields;
}

Result<Fields> timings(game::Session& session, const Arguments& /*arguments*/) {
    const UpdateTimings& last = session.world().timings();
    Fields fields;
    for (const auto& [name, seconds] : {std::pair("loading_ms", last.loading),
                                        {"slides_ms", last.slides},
                                        {"water_ms", last.water},
                                        {"bodies_ms", last.bodies},
                                        {"meshing_ms", last.meshing},
                                        {"foliage_ms", last.foliage},
                                        {"physics_ms", last.physics},
                                        {"structure_ms", last.structure},
                                        {"saving_ms", last.saving},
                                        {"eviction_ms", last.eviction},
                                        {"smoke_ms", last.smoke},
                                        {"total_ms", last.total}})
        fields.push_back({name, seconds * 1000});
    return fields;
}

}  // namespace

std::vector<Command> world_commands() {
    return {
        {"export FILE [X Y Z]", "Write the surface as .obj or .glb", Needs::nothing, export_file},
        {"tick SECONDS", "Let simulated time pass", Needs::own_clock, tick},
        {"settle", "Let time pass until loose ground rests", Needs::own_clock, settle},
        {"wait", "Wait for all that the server has now", Needs::nothing, wait},
        {"stats", "Show traffic, and each volume's chunks, pieces and memory", Needs::nothing,
         stats},
        {"timings", "Show how long each phase of the last update took", Needs::nothing, timings},
    };
}

}  // namespace karst::console
