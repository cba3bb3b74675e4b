#include <iostream>

#include "editor/new_level.hpp"
#include "game/resource_guard.hpp"
#include "sandbox/application.hpp"
#include "sandbox/png_file.hpp"
#include "scene/user_text.hpp"

namespace karst::sandbox {
namespace {

constexpr int failed = 1;
constexpr int could_not_start = 2;

int report(const Error& error, int status) {
    log_line(error.message);
    return status;
}

Result<> take_screenshot(game::Session& session, Viewpoint& viewpoint, const Window& window,
                         const Options& options) {
    const RenderTarget canvas(options.size, viewpoint.stage.quality().samples);
    if (auto drawn = draw_still(session, viewpoint, canvas); !drawn) return drawn;
    for (const std::string& warning : viewpoint.stage.take_warnings()) log_line(warning);
    Ui ui(window);
    ui.begin_frame(options.size);
    viewpoint.stage.label(viewpoint.camera, options.size);
    ui.end_frame();
    return write_png(canvas.read(), options.screenshot);
}

console::Format format_of(const Options& options) {
    return options.json ? console::Format::json : console::Format::text;
}

int run_off_screen(const SessionSettings& launch, const Script& script, const Window& window) {
    const Options& options = launch.options;
    const auto opened = launch.open(log_line);
    if (!opened) return report(opened.error(), could_not_start);
    game::Session& session = **opened;
    auto stage = stage_for(session, launch, quality_for(options, window));
    if (!stage) return report(stage.error(), could_not_start);

    DebugViews views;
    Viewpoint viewpoint{*stage, views, first_camera(session)};
    int status =
        run_script(script, session, viewpoint, options.size, format_of(options)).ok ? 0 : failed;
    const auto check = [&](const Result<>& result) {
        if (!result) status = report(result.error(), failed);
    };
    check(take_screenshot(session, viewpoint, window, options));
    check(game::check_memory());
    game::release_memory_reserve();
    if (session.authority() != nullptr) check(session.authority()->finish());
    return status;
}

int run_in_window(const SessionSettings& launch, const Script& script, Window& window) {
    Application application(window, launch);
    if (auto started = application.start(); !started)
        return report(started.error(), could_not_start);
    int status = 0;
    try {
        ScriptOutcome outcome;
        if (PlayMode* play = application.play())
            outcome = run_script(script, play->session(), play->viewpoint(), window.size(),
                                 format_of(launch.options));
        status = outcome.ok ? 0 : failed;
        if (auto ran = outcome.quit ? Result<>() : application.run(); !ran)
            status = report(ran.error(), failed);
    } catch (const std::bad_alloc&) {
        game::release_memory_reserve();
        status = report({ErrorCode::too_large, "the program is out of memory"}, failed);
    }
    game::release_memory_reserve();
    if (auto finished = application.finish(); !finished) status = report(finished.error(), failed);
    return status;
}

Result<SessionSettings> first_launch(Options options) {
    const SceneChoice choice =
        options.scene.empty() ? SceneChoice::valley() : SceneChoice::of_file(options.scene);
    const bool may_edit = options.screenshot.empty() && options.script.empty() &&
                          options.listen.empty() && options.save.place.empty();
    if (!may_edit || !editor::is_blank_level(choice.file))
        return SessionSettings::prepare(options, choice, log_line);
    Result<Scene> scene = editor::read_level(choice.file);
    if (!scene) return scene.error();
    log_line(printable_path(choice.file) + " is a new level");
    options.edit = true;
    return SessionSettings{std::move(options), choice, *std::move(scene)};
}

int run(const Options& options) {
    const auto script = options.script.empty() ? Script{} : read_script(options.script);
    if (!script) return report(script.error(), could_not_start);
    const bool interactive = options.screenshot.empty();
    // Before the session, so that a start with no display leaves no new save behind.
    const auto window = interactive ? Window::open(options.size) : Window::open_off_screen();
    if (!window) return report(window.error(), could_not_start);
    const auto launch = first_launch(options);
    if (!launch) return report(launch.error(), could_not_start);
    return interactive ? run_in_window(*launch, *script, **window)
                       : run_off_screen(*launch, *script, **window);
}

}  // namespace
}  // namespace karst::sandbox

int main(int argc, char** argv) try {
    using namespace karst::sandbox;
    karst::game::guard_resources();
    const auto options = parse_options(argc, argv);
    if (!options) return report(options.error(), could_not_start);
    if (options->help.empty()) return run(*options);
    std::cout << options->help;
    return 0;
} catch (const std::bad_alloc&) {
    std::cerr << "karst-sandbox: the program is out of memory\n";
    return 1;
}
