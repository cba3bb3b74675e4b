#include "sandbox/options.hpp"

#include <sstream>

#include <fmt/core.h>
#include <algorithm>

#include "console/flags.hpp"
#include "sandbox/render/quality.hpp"

namespace karst::sandbox {
namespace {

constexpr int min_side = 16;
constexpr int max_side = 8192;
constexpr double min_view_distance = 0.1;
constexpr double max_view_distance = 1e6;

Error invalid(std::string message) { return {ErrorCode::invalid_argument, std::move(message)}; }

Result<Extent> parse_size(const std::string& text) {
    std::istringstream stream(text);
    Extent size;
    char by = 0;
    const auto fits = [](int side) { return side >= min_side && side <= max_side; };
    if (stream >> size.width >> by >> size.height && stream.eof() && by == 'x' &&
        fits(size.width) && fits(size.height)) {
        return size;
    }
    return invalid(fmt::format("--size is \"{}\"; it must be WIDTHxHEIGHT, each {} to {} pixels",
                               text, min_side, max_side));
}

Result<> check_view_distance(double metres) {
    if (metres >= min_view_distance && metres <= max_view_distance) return {};
    return invalid(fmt::format("--view-distance is {} m; it must be from {} to {} m", metres,
                               min_view_distance, max_view_distance));
}

/// Before any work is done, and so that a slip cannot write over a scene or a save.
Result<> check_screenshot(const std::filesystem::path& file) {
    if (file.extension() != ".png" && file.extension() != ".PNG") {
        return invalid(fmt::format("--screenshot is \"{}\"; it must end in .png", file.string()));
    }
    std::error_code ignored;
    if (!file.has_parent_path() || is_directory(file.parent_path(), ignored)) return {};
    return invalid(fmt::format("--screenshot is \"{}\", but there is no folder \"{}\"",
                               file.string(), file.parent_path().string()));
}

}  // namespace

Result<Options> parse_options(int argc, const char* const* argv) {
    Options options;
    std::string scene, script, screenshot, screen_text, size, identity;
    double view_distance = 0;

    CLI::App app("Walk, dig and build in a Karst world.", "karst-sandbox");
    const auto text = [&](const char* name, std::string& value, const char* kind,
                          const char* help) {
        return app.add_option(name, value, help)
            ->type_name(kind)
            ->check([](const std::string& given) {
                return std::string(given.empty() ? "its value is empty" : "");
            });
    };
    auto* scene_option =
        text("SCENE", scene, "FILE", "A TOML scene, or a new one; by default, a valley")
            ->check(console::check_path);
    auto* save_option = console::add_save_flags(app, options.save);
    auto* join_option =
        text("--join", options.join, "HOST:PORT", "Play on a server, which sends the scene")
            ->excludes(scene_option)
            ->excludes(save_option);
    auto* listen_option =
        text("--listen", options.listen, "HOST:PORT", "Let others join this world")
            ->excludes(join_option);
    text("--identity", identity, "FILE", "This side's private key; by default the user's own");
    console::add_password_flags(app, options.serving.password,
                                "To join with, or to ask of those who join");
    for (CLI::Option* flag : console::add_serve_flags(app, options.serving))
        flag->needs(listen_option);
    console::add_prediction_flag(app, options.predicts)->needs(join_option);
    for (CLI::Option* flag :
         console::add_lag_flags(app, options.lag_milliseconds, options.loss_percent))
        flag->needs(join_option);
    app.add_flag("--no-save", options.no_save, "Neither load nor keep the digs")
        ->excludes(save_option);
    auto* edit_option = app.add_flag("--edit", options.edit, "Start in the editor")
                            ->excludes(join_option)
                            ->excludes(listen_option)
                            ->excludes(save_option);
    std::vector<std::string> qualities(quality_presets.size());
    std::ranges::transform(quality_presets, qualities.begin(), &QualityPreset::name);
    text("--quality", options.quality, "NAME", "By default, what suits the renderer")
        ->check(CLI::IsMember(qualities));
    text("--script", script, "FILE", "Run these commands first")->excludes(edit_option);
    text("--screenshot", screenshot, "FILE.png", "Write a picture and exit; needs no display")
        ->excludes(edit_option);
    text("--screen-text", screen_text, "FILE.txt", "Keep the window's texts and their places there")
        ->excludes("--screenshot")
        ->check([](const std::string& file) {
            // So that a slip cannot write over a scene or a save.
            return std::string(file.ends_with(".txt") ? "" : "it must end in .txt");
        });
    text("--size", size, "WIDTHxHEIGHT", "Of the window or the picture; by default 1280x720");
    const auto* view_option =
        app.add_option("--view-distance", view_distance, "By default, set by the size of the world")
            ->type_name("METRES");
    app.add_flag("--json", options.json, "Answer each command with one line of JSON");
    try {
        app.parse(argc, argv);
    } catch (const CLI::CallForHelp&) {
        return Options{.help = app.help()};
    } catch (const CLI::ParseError& error) {
        const std::span<const char* const> words(argv, static_cast<std::size_t>(argc));
        return invalid(console::without_urls(error.what(), words) + "; --help lists the options");
    }

    options.scene = scene;
    options.identity = identity;
    options.serving.has_player = true;
    options.script = script;
    options.screenshot = screenshot;
    options.screen_text = screen_text;
    if (!size.empty()) {
        const auto parsed = parse_size(size);
        if (!parsed) return parsed.error();
        options.size = *parsed;
    }
    if (view_option->count() > 0) {
        if (auto checked = check_view_distance(view_distance); !checked) return checked.error();
        options.view_distance = view_distance;
    }
    if (!screenshot.empty()) {
        if (auto checked = check_screenshot(options.screenshot); !checked) return checked.error();
    }
    return options;
}

}  // namespace karst::sandbox
