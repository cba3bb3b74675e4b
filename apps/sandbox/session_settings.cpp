#include "sandbox/session_settings.hpp"

#include <SDL.h>
#include <algorithm>
#include <iostream>
#include <thread>

#include "game/default_save.hpp"
#include "game/own_files.hpp"
#include "game/resource_guard.hpp"
#include "scene/user_text.hpp"

namespace karst::sandbox {
namespace {

Result<std::unique_ptr<game::Session>> open_hosted(const game::HostDef& host,
                                                   const Options& options) {
    if (options.listen.empty()) return game::open_local(host);
    const Result<QuicDef> link = game::with_own_files({options.listen, options.identity}, true);
    if (!link) return link.error();
    auto transport = QuicTransport::listen(*link);
    if (!transport) return transport.error();
    const std::string address = (*transport)->local_address();
    auto session = game::serve(host, options.serving, *std::move(transport));
    if (session) host.log("others can join at " + address);
    return session;
}

}  // namespace

Result<SessionSettings> SessionSettings::prepare(Options options, SceneChoice choice,
                                                 const game::Log& log) {
    Result<Scene> scene = options.join.empty() ? choice.read(options.save) : Scene{};
    if (!scene) return scene.error();
    for (const std::string& warning : scene->warnings) log(warning);
    return SessionSettings{std::move(options), std::move(choice), *std::move(scene)};
}

Result<std::unique_ptr<game::Session>> SessionSettings::open(const game::Log& log) const {
    if (!options.join.empty()) {
        const Result<QuicDef> link =
            game::with_own_files({options.join, options.identity, options.lag_milliseconds / 1000,
                                  options.loss_percent / 100},
                                 false);
        const Result<std::filesystem::path> cache = link ? game::own_cache() : link.error();
        if (!cache) return cache.error();
        return game::join({*link, sandbox_world_options(), options.serving.password,
                           options.predicts, *cache, log});
    }
    game::HostDef host{
        .scene = scene,
        .scene_file = choice.file.empty() ? path_from_text(choice.name + ".toml") : choice.file,
        .options = sandbox_world_options(),
        .save = options.save,
        .log = log,
        .gives_up = [] { return SDL_QuitRequested(); }};
    if (!options.screenshot.empty()) host.options = game::for_scripts(host.options);
    host.save.chunk_budget = game::affordable_chunk_budget(host.save.chunk_budget);
    if (!options.save.place.empty() || options.no_save || !options.screenshot.empty())
        return open_hosted(host, options);

    Result<std::string> place = choice.file.empty() ? game::default_save_of_built_in(choice.name)
                                                    : game::default_save(choice.file, scene.layout);
    if (!place) return place.error();
    host.save.place = *std::move(place);
    host.save.on_layout_change = LayoutChange::set_aside;
    auto saved = open_hosted(host, options);
    if (saved) log_line("the world is saved in " + host.save.place);
    // A second window on a scene is for a look around. Guests would not know that nothing is kept.
    if (saved || saved.error().code != ErrorCode::in_use || !options.listen.empty()) return saved;
    host.save.place.clear();
    auto unsaved = open_hosted(host, options);
    if (unsaved) log("digs will not be kept: " + saved.error().message);
    return unsaved;
}

Result<WorldPresenter> stage_for(game::Session& session, const SessionSettings& launch,
                                 const Quality& quality) {
    auto stage = WorldPresenter::create(session.world(), session.land().ground(), quality,
                                        launch.options.view_distance);
    if (!stage) return stage;
    stage->set_folder(launch.folder());
    if (auto placed = stage->follow(session.player().eye()); !placed) return placed.error();
    return stage;
}

WorldOptions sandbox_world_options() {
    const int cores = static_cast<int>(std::thread::hardware_concurrency());
    return {.threads = std::clamp(cores - 1, 1, 8), .mesh_output = {MeshMaterials::weights}};
}

Quality quality_for(const Options& options, const Window& window) {
    Quality quality;
    if (window.draws_in_software()) quality = window.is_shown() ? software_play : software_picture;
    quality = find_quality(options.quality).value_or(quality);
    quality.anisotropic = quality.anisotropic && !window.draws_in_software();
    return quality;
}

void log_line(std::string_view text) { std::cerr << "karst-sandbox: " << printable(text) << '\n'; }

}  // namespace karst::sandbox
