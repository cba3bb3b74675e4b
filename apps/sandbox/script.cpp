#include "sandbox/script.hpp"

#include <cmath>
#include <fstream>
#include <iostream>

#include <fmt/core.h>

#include "console/command.hpp"
#include "scene/user_text.hpp"

namespace karst::sandbox {
namespace {

void add_camera_commands(console::Console& console, std::optional<WorldPos>& eye, Camera& camera) {
    console.add("camera X Y Z", "Puts the camera there, until the player acts",
                [&eye](std::span<const double> at) -> Result<> {
                    for (const double metres : at) {
                        if (std::abs(metres) <= max_coordinate) continue;
                        return Error{ErrorCode::invalid_argument,
                                     fmt::format("the camera has a coordinate of {} m; each must "
                                                 "be within {} m of zero",
                                                 metres, max_coordinate)};
                    }
                    eye = {at[0], at[1], at[2]};
                    return {};
                });
    console.add("look DX DY DZ", "Turns the camera to that direction",
                [&camera](std::span<const double> along) -> Result<> {
                    const Vec3 direction{along[0], along[1], along[2]};
                    if (direction == Vec3{}) {
                        return Error{ErrorCode::invalid_argument,
                                     "the direction is 0 0 0; it must have a length above 0"};
                    }
                    camera.look_along(direction);
                    return {};
                });
}

Result<console::Fields> show_view(DebugViews& views, const console::Arguments& arguments) {
    if (arguments.has(0)) {
        const std::string& state = arguments.text(1);
        if (state != "on" && state != "off") {
            return Error{ErrorCode::invalid_argument,
                         fmt::format("STATE is {}; it must be on or off", in_quotes(state))};
        }
        if (auto set = views.set(arguments.text(0), state == "on"); !set) return set.error();
        return console::Fields{};
    }
    console::Fields fields;
    for (const std::string_view name : DebugViews::names())
        fields.push_back({std::string(name), views.is_on(name)});
    return fields;
}

Result<console::Fields> set_rendering(RenderSettings& settings, console::Arguments& arguments) {
    RenderSettings wanted = settings;
    arguments.settings().read("occlusion", wanted.occlusion_culling);
    arguments.settings().read("cross_fade", wanted.cross_fade_seconds, {0, 60});
    arguments.settings().read("lamp", wanted.lamp);
    if (auto finished = arguments.finish(); !finished) return finished.error();
    settings = wanted;
    return console::Fields{{"occlusion", settings.occlusion_culling},
                           {"cross_fade", settings.cross_fade_seconds},
                           {"lamp", settings.lamp}};
}

console::Fields fields_of(const RenderStats& stats) {
    const auto counts = [](const Tally& tally) {
        return console::Counts{{"pieces", tally.pieces}, {"triangles", tally.triangles}};
    };
    return {{"held", counts(stats.held)},
            {"in_frustum", counts(stats.in_frustum)},
            {"drawn", counts(stats.drawn)},
            {"uploaded", counts(stats.uploaded)},
            {"fading", stats.fading}};
}

}  // namespace

Camera first_camera(const game::Session& session) {
    Camera camera;
    camera.eye = session.player().eye();
    const WorldPos target = session.presentation().look_at.value_or(camera.eye);
    if (target != camera.eye) camera.look_along(target - camera.eye);
    return camera;
}

void add_view_commands(console::Console& console, Viewpoint& viewpoint) {
    add_camera_commands(console, viewpoint.eye, viewpoint.camera);
    console.add({.usage = "show [VIEW STATE]",
                 .help = "Turns a debug view on or off, or lists them",
                 .run =
                     [&](game::Session&, const console::Arguments& arguments) {
                         return show_view(viewpoint.views, arguments);
                     },
                 .words = DebugViews::names()});
    console.add({"render", "Changes how frames are drawn", console::Needs::nothing,
                 [&](game::Session&, console::Arguments& arguments) {
                     return set_rendering(viewpoint.stage.settings(), arguments);
                 },
                 "occlusion cross_fade lamp"});
    console.add({"render-stats", "Tells what the last frame drew and culled",
                 console::Needs::nothing, [&](game::Session&, const console::Arguments&) {
                     return fields_of(viewpoint.stage.stats());
                 }});
}

Result<> draw_still(game::Session& session, Viewpoint& viewpoint, const RenderTarget& canvas) {
    auto& [stage, views, camera, eye] = viewpoint;
    camera.eye = eye.value_or(session.player().eye());
    if (auto moved = stage.follow(camera.eye); !moved) return moved;
    if (auto caught_up = session.catch_up(); !caught_up) return caught_up;
    session.world().finish_meshing();
    if (!canvas.usable()) {
        return Error{ErrorCode::too_large,
                     "the OpenGL driver has no room for the picture; give a smaller --size"};
    }
    stage.debug_views() = views.seen_from({{.aim = camera.forward()}, &stage});
    stage.draw(camera, canvas, session);
    return {};
}

Result<Script> read_script(const std::filesystem::path& file) {
    std::ifstream stream(file);
    Script script;
    for (std::string line; std::getline(stream, line);) script.push_back(line);
    if (stream.eof() && !stream.bad()) return script;
    return Error{ErrorCode::not_found,
                 fmt::format("cannot read the script \"{}\"; it must be a text file that exists",
                             file.string())};
}

ScriptOutcome run_script(const Script& script, game::Session& session, Viewpoint& viewpoint,
                         Extent size, console::Format format) {
    ScriptOutcome outcome;
    console::Console console(session, format);
    add_view_commands(console, viewpoint);
    const auto draw = [&](game::Session&,
                          const console::Arguments& arguments) -> Result<console::Fields> {
        const Result<int> count = arguments.has(0) ? arguments.count(0, 1000) : 1;
        if (!count) return count.error();
        const RenderTarget canvas(size, viewpoint.stage.quality().samples);
        Result<> drawn;
        for (int i = 0; i < *count && drawn; ++i) drawn = draw_still(session, viewpoint, canvas);
        return console::no_fields(drawn);
    };
    console.add({"frame [COUNT]", "Waits for the ground, and draws off screen",
                 console::Needs::nothing, draw});
    for (const std::string& line : script) {
        if (const auto answer = console.run(line)) {
            outcome.ok = outcome.ok && answer->ok;
            const bool is_log = !answer->ok && format == console::Format::text;
            if (!answer->text.empty())
                (is_log ? std::cerr : std::cout) << answer->text << std::endl;
        }
        outcome.quit = console.quit_requested();
        if (outcome.quit) break;
    }

    return outcome;
}

}  // namespace karst::sandbox
