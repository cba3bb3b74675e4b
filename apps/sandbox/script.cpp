#include "sandbox/script.hpp"

#include <cmath>
#include <fstream>
#include <iostream>

#include <fmt/core.h>
#include <karst/user_text.hpp>

#include "console/command.hpp"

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

}  // namespace

Result<Script> read_script(const std::filesystem::path& file) {
    std::ifstream stream(file);
    Script script;
    for (std::string line; std::getline(stream, line);) script.push_back(line);
    if (stream.eof() && !stream.bad()) return script;
    return Error{ErrorCode::not_found,
                 fmt::format("cannot read the script \"{}\"; it must be a text file that exists",
                             file.string())};
}

ScriptOutcome run_script(const Script& script, game::Session& session, DebugViews& views,
                         console::Format format) {
    ScriptOutcome outcome;
    std::optional<WorldPos> eye;
    console::Console console(session, format);
    add_camera_commands(console, eye, outcome.camera);
    console.add({"show [VIEW STATE]", "Turns a debug view on or off, or lists them",
                 console::Needs::nothing,
                 [&views](game::Session&, const console::Arguments& arguments) {
                     return show_view(views, arguments);
                 }});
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
    outcome.camera.eye = eye.value_or(session.player().eye());
    return outcome;
}

}  // namespace karst::sandbox
