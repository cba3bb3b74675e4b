#include <algorithm>
#include <iostream>
#include <thread>

#include <karst/user_text.hpp>

#include "game/own_files.hpp"
#include "sandbox/embedded.hpp"
#include "sandbox/options.hpp"
#include "sandbox/play/play.hpp"
#include "sandbox/png_file.hpp"
#include "sandbox/script.hpp"

namespace karst::sandbox {
namespace {

constexpr int failed = 1;
constexpr int could_not_start = 2;

void log_line(std::string_view text) { std::cerr << "karst-sandbox: " << printable(text) << '\n'; }

int report(const Error& error, int status) {
    log_line(error.message);
    return status;
}

Result<std::unique_ptr<game::Session>> open_session(const Options& options) {
    const int cores = static_cast<int>(std::thread::hardware_concurrency());
    const WorldOptions world{.threads = std::clamp(cores - 1, 1, 8),
                             .mesh_output = {MeshMaterials::weights}};
    if (!options.join.empty()) {
        return game::join({game::with_own_files({options.join, options.identity}, false), world,
                           options.serving.password, options.predicts, game::own_file("cache.db"),
                           log_line});
    }
    const std::filesystem::path file = options.scene.empty() ? "valley.toml" : options.scene;
    auto scene =
        options.scene.empty() ? parse_scene(embedded::valley_toml, file) : read_scene(file);
    if (!scene) return scene.error();
    for (const std::string& warning : scene->warnings) log_line(warning);
    const game::HostDef host{.scene = std::move(*scene),
                             .scene_file = file,
                             .options = world,
                             .save = options.save,
                             .log = log_line};
    if (options.listen.empty()) return game::open_local(host);
    auto transport =
        QuicTransport::listen(game::with_own_files({options.listen, options.identity}, true));
    if (!transport) return transport.error();
    log_line("others can join at " + (*transport)->local_address());
    return game::serve(host, options.serving, *std::move(transport));
}

Result<> take_screenshot(game::Session& session, Stage& stage, Ui& ui, const Camera& camera,
                         const Options& options) {
    if (auto moved = stage.follow(camera.eye); !moved) return moved;
    if (auto caught_up = session.catch_up(); !caught_up) return caught_up;
    session.world().finish_meshing();
    const Canvas canvas(options.size, stage.quality().samples);
    if (!canvas.usable()) {
        return Error{ErrorCode::too_large,
                     "the OpenGL driver has no room for the picture; give a smaller --size"};
    }
    stage.draw(camera, canvas, session);
    ui.begin_frame(options.size);
    stage.label(camera, options.size);
    ui.end_frame();
    return write_png(canvas.read(), options.screenshot);
}

int run(const Options& options) {
    const auto script = options.script.empty() ? Script{} : read_script(options.script);
    if (!script) return report(script.error(), could_not_start);
    const bool interactive = options.screenshot.empty();
    // Before the session, so that a start with no display leaves no new save behind.
    const auto window = interactive ? Window::open(options.size) : Window::open_off_screen();
    if (!window) return report(window.error(), could_not_start);
    const auto opened = open_session(options);
    if (!opened) return report(opened.error(), could_not_start);
    game::Session& session = **opened;
    Quality quality;
    if ((*window)->draws_in_software()) quality = interactive ? software_play : software_picture;
    auto stage =
        Stage::create(session.world(), session.land().ground(), quality, options.view_distance);
    if (!stage) return report(stage.error(), could_not_start);
    if (auto placed = stage->follow(session.player().eye()); !placed)
        return report(placed.error(), could_not_start);

    const ScriptOutcome outcome =
        run_script(*script, session, stage->debug_views(),
                   options.json ? console::Format::json : console::Format::text);
    int status = outcome.ok ? 0 : failed;
    const auto check = [&](const Result<>& result) {
        if (!result) status = report(result.error(), failed);
    };
    Ui ui(**window);
    if (!interactive) {
        check(take_screenshot(session, *stage, ui, outcome.camera, options));
    } else if (!outcome.quit) {
        check(play(session, **window, *stage, ui, outcome.camera));
    }
    if (session.authority() != nullptr) check(session.authority()->finish());
    return status;
}

}  // namespace
}  // namespace karst::sandbox

int main(int argc, char** argv) {
    using namespace karst::sandbox;
    const auto options = parse_options(argc, argv);
    if (!options) return report(options.error(), could_not_start);
    if (options->help.empty()) return run(*options);
    std::cout << options->help;
    return 0;
}
