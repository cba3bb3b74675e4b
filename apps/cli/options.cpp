#include "cli/options.hpp"

#include <algorithm>
#include <karst/version.hpp>
#include <thread>

#include "cli/output.hpp"
#include "cli/platform.hpp"
#include "console/flags.hpp"
#include "game/default_save.hpp"
#include "game/hosted_scene.hpp"
#include "game/own_files.hpp"
#include "game/resource_guard.hpp"

namespace karst::cli {
namespace {

using console::between;

constexpr int most_threads = 256;

CLI::Option* add_path(CLI::App& app, const std::string& name, std::string& path,
                      const std::string& help) {
    return app.add_option(name, path, help)->type_name("FILE")->check(console::check_path);
}

void add_script(CLI::App& app, Options& options) {
    add_path(app, "SCRIPT", options.script, "Commands, one a line; by default standard input");
}

void add_identity(CLI::App& app, Options& options) {
    add_path(app, "--identity", options.identity,
             "This side's private key, made on first use; by default the user's own");
}

void add_world(CLI::App& app, Options& options, bool saves_by_default = false) {
    add_path(app, "SCENE", options.scene, "A TOML scene, or a pack")->required();
    console::add_save_flags(app, options.save, !saves_by_default);
    app.add_option("--threads", options.threads, "Worker threads; by default one a core")
        ->type_name("N")
        ->check(between(0, most_threads, "from 0 to " + std::to_string(most_threads)));
}

void add_bots(CLI::App& app, BotsDef& bots) {
    app.add_option("--count", bots.count, "How many")
        ->capture_default_str()
        ->check(between(1, 10'000, "from 1 to 10000"));
    app.add_option("--light", bots.light, "How many of them keep no world")
        ->capture_default_str()
        ->check(between(0, 10'000, "from 0 to 10000"));
    app.add_option("--seconds", bots.seconds, "For how long they dig")
        ->capture_default_str()
        ->check(between(0, 86'400, "from 0 to 86400"));
    app.add_option("--rate", bots.digs_per_second, "Digs of each in a second")
        ->capture_default_str()
        ->check(between(0.01, 30, "from 0.01 to 30"));
    app.add_option("--seed", bots.seed, "Of where they walk")->capture_default_str();
}

void add_link(CLI::App& app, Options& options) {
    console::add_password_flags(app, options.serving.password, "The server's, if it has one");
    console::add_lag_flags(app, options.lag_milliseconds, options.loss_percent);
}

void add_json(CLI::App& app, Options& options) {
    app.add_flag_callback(
        "--json", [&options] { options.json = true; }, "Answer each command with one line of JSON");
}

void add_web(CLI::App& serve, WebOptions& web) {
    CLI::Option* address =
        serve.add_option("--web", web.address, "Let browsers join, and serve their page there")
            ->type_name("HOST:PORT")
            ->check([](const std::string& text) {
                return text.empty() ? "it is empty; it must be HOST:PORT" : "";
            });
    CLI::Option* certificate =
        add_path(serve, "--web-cert", web.certificate, "Use HTTPS, with this PEM certificate chain")
            ->needs(address);
    add_path(serve, "--web-key", web.key, "Its private key, unless that is in the same file")
        ->needs(certificate);
    serve
        .add_option("--web-proxy", web.proxy, "Browsers come through a proxy at this https:// URL")
        ->type_name("URL")
        ->needs(address);
    serve.add_option("--web-origin", web.origins, "Let pages from this other origin join too")
        ->type_name("URL")
        ->allow_extra_args(false)
        ->needs(address);
    add_path(serve, "--web-page", web.page, "Serve this folder in place of Karst's page")
        ->type_name("FOLDER")
        ->needs(address);
}

void add_server(CLI::App& serve, Options& options) {
    add_world(serve, options, true);
    CLI::Option* no_save =
        serve.add_flag("--no-save")
            ->description("Keep nothing; by default it saves in the user's state folder");
    for (const char* flag :
         {"--save", "--save-interval", "--on-layout-change", "--shard", "--lease-time"})
        no_save->excludes(flag);
    serve.add_option("--listen", options.address, "Where to listen; port 0 picks a free one")
        ->type_name("HOST:PORT")
        ->capture_default_str();
    add_identity(serve, options);
    console::add_password_flags(serve, options.serving.password, "Let in only those who know this");
    console::add_serve_flags(serve, options.serving);
    add_web(serve, options.web);
    CLI::Option* metrics =
        serve.add_option("--metrics", options.metrics, "Serve Prometheus's /metrics there")
            ->type_name("HOST:PORT");
    serve
        .add_flag("--open-metrics", options.has_open_metrics,
                  "Let --metrics, which has no password, listen beyond this machine")
        ->needs(metrics);
}

void choose_default_save(const CLI::App& serve, Options& options) {
    options.has_default_save = options.save.place.empty() && serve.count("--no-save") == 0;
    // Whoever changes a scene must not be stopped by a save that they never named.
    if (options.has_default_save && serve.count("--on-layout-change") == 0)
        options.save.on_layout_change = LayoutChange::set_aside;
}

void add_cache_verbs(CLI::App& cache, Options& options) {
    const auto add_verb = [&](const char* name, CacheVerb verb, const char* help) {
        CLI::App& app = *cache.add_subcommand(name, help);
        app.callback([&options, verb] { options.cache_verb = verb; });
        add_json(app, options);
    };
    add_verb("show", CacheVerb::show, "Say where it is, and how large");
    add_verb("prune", CacheVerb::prune, "Empty it");
    cache.require_subcommand(1);
    add_json(cache, options);
}

void add_prune_flags(CLI::App& verb, PruneOptions& prune) {
    CLI::App& app = *verb.add_option_group("What to erase")->require_option(1, 0);
    app.add_option_function<int>(
           "--keep-set-aside", [&prune](int count) { prune.keep_set_aside = count; },
           "All that is set aside, but for the newest N groups")
        ->type_name("N");
    app.add_option_function<std::int64_t>(
           "--interiors-up-to", [&prune](std::int64_t chunks) { prune.interiors_up_to = chunks; },
           "The interiors that are not in use, of so many edited chunks or fewer")
        ->type_name("CHUNKS");
    app.add_option("--volume", prune.volumes, "An unloaded volume, or an interior")
        ->type_name("NAME")
        ->allow_extra_args(false);
    app.add_option("--kept", prune.kept, "Kept changes")
        ->type_name("NUMBER")
        ->allow_extra_args(false);
}

void add_save_verbs(CLI::App& save, Options& options) {
    const auto add_verb = [&](const char* name, SaveVerb verb, const char* help) -> CLI::App& {
        CLI::App& app = *save.add_subcommand(name, help);
        app.callback([&options, verb] { options.verb = verb; });
        add_json(app, options);
        if (verb == SaveVerb::migrate)
            add_path(app, "SCENE", options.scene, "The new scene")->required();
        app.add_option("SAVE", options.save.place, "A file or a postgresql:// URL")
            ->required()
            ->check(console::check_filled);
        return app;
    };
    const auto add_other = [&](CLI::App& app, const char* name, const char* help) {
        app.add_option(name, options.other_save, help)->required()->check(console::check_filled);
    };
    add_verb("list", SaveVerb::list, "Show its volumes, its data and what is set aside");
    add_verb("verify", SaveVerb::verify, "Read all of it, and list its faults");
    console::add_fleet_flags(
        add_verb("migrate", SaveVerb::migrate, "Lay its changes over a changed scene"),
        options.save);
    add_other(add_verb("restore", SaveVerb::restore, "Bring back what was set aside, or a backup"),
              "FROM", "A number that `list` shows, or a backup");
    add_path(add_verb("backup", SaveVerb::backup, "Copy all of it, even while a server runs"),
             "FILE", options.other_save, "A new file")
        ->required();
    add_other(add_verb("copy", SaveVerb::copy, "Copy all that can be read of it"), "TO",
              "A new file or an empty database");
    const auto add_with_journal = [&](const char* name, SaveVerb verb, const char* help) {
        CLI::App* app = &add_verb(name, verb, help);
        add_path(*app, "--journal", options.journal, "Look there, and not in the save's journals");
        return app;
    };
    add_with_journal("kept", SaveVerb::kept, "Show the changes that could not be saved");
    add_with_journal("import", SaveVerb::import, "Lay such changes over it")
        ->add_option("NUMBER", options.prune.kept, "One that `kept` shows")
        ->required()
        ->expected(1)
        ->allow_extra_args(false);
    add_prune_flags(*add_with_journal("prune", SaveVerb::prune, "Erase parts of it for good"),
                    options.prune);
    save.require_subcommand(1);
    add_json(save, options);
}

}  // namespace

std::variant<Options, ExitStatus> parse_options(int count, const char* const* arguments) {
    Options options;
    options.threads = std::min(static_cast<int>(std::thread::hardware_concurrency()), most_threads);

    CLI::App app("Runs, serves and joins voxel worlds.", "karst");
    app.set_version_flag("--version", std::string("karst ") + version);
    app.require_subcommand(0, 1);
    const std::span<const char* const> words(arguments, static_cast<std::size_t>(count));
    app.failure_message([words](const CLI::App* failed, const CLI::Error& error) {
        return console::without_urls(CLI::FailureMessage::simple(failed, error), words);
    });
    const auto add_program = [&](const char* name, game::Role role, const char* help) -> CLI::App& {
        CLI::App& program = *app.add_subcommand(name, help);
        program.callback([&options, role] { options.role = role; });
        add_json(program, options);
        return program;
    };
    add_json(app, options);

    CLI::App& run = add_program("run", game::Role::local, "Run commands on a local world");
    add_world(run, options);
    add_script(run, options);

    CLI::App& serve = add_program("serve", game::Role::server, "Run a dedicated server");
    add_server(serve, options);

    CLI::App& join = add_program("join", game::Role::client, "Play on a server, with no window");
    join.add_option("ADDRESS", options.address, "The server")->type_name("HOST:PORT")->required();
    add_script(join, options);
    add_identity(join, options);
    add_link(join, options);
    console::add_prediction_flag(join, options.predicts);

    BotsDef bots;
    CLI::App& swarm = add_program("bots", game::Role::client, "Load a server with digging players");
    swarm.add_option("ADDRESS", options.address, "The server")->type_name("HOST:PORT")->required();
    add_bots(swarm, bots);
    add_link(swarm, options);

    CLI::App& bake =
        add_program("bake", game::Role::local, "Cook a scene and its edits into one pack");
    add_world(bake, options);
    add_path(bake, "PACK", options.pack, "A new file, or an older pack")->required();
    add_path(bake, "SCRIPT", options.script, "Commands to run first");

    CLI::App& inspect =
        *app.add_subcommand("inspect", "Say what a scene, pack, heightmap or mesh holds");
    add_path(inspect, "FILE", options.inspected, "Its extension tells which it is")->required();
    inspect.add_option("--encoding", options.encoding, "How a colour image holds heights")
        ->check(CLI::IsMember({"red", "terrain-rgb", "terrarium"}));
    add_json(inspect, options);

    add_save_verbs(*app.add_subcommand("save", "Inspect, mend and copy saves"), options);
    add_cache_verbs(*app.add_subcommand("cache", "Show or prune what is kept of servers' assets"),
                    options);

    try {
        app.parse(count, arguments);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? ExitStatus::success : ExitStatus::could_not_start;
    }
    if (serve.parsed()) choose_default_save(serve, options);
    if (swarm.parsed()) options.bots = bots;
    if (!app.get_subcommands().empty()) return options;
    std::cerr << app.help();
    return ExitStatus::could_not_start;
}

Result<game::HostDef> host_of(const Options& options) {
    const std::filesystem::path file = path_from_text(options.scene);
    Result<Scene> scene = game::read_scene_for(options.save, file);
    if (!scene) return scene.error();
    for (const std::string& warning : scene->warnings) log_line(warning);
    game::SaveDef save = options.save;
    save.chunk_budget = game::affordable_chunk_budget(save.chunk_budget);
    if (options.has_default_save) {
        Result<std::string> place = game::default_save(file, scene->layout);
        if (!place) return place.error();
        save.place = *std::move(place);
    }
    const WorldOptions world{.threads = options.threads,
                             .visuals = options.role != game::Role::server,
                             .debris = options.role != game::Role::server};
    return game::HostDef{
        .scene = *std::move(scene),
        .scene_file = file,
        .options = options.role == game::Role::local ? game::for_scripts(world) : world,
        .save = std::move(save),
        .log = log_line,
        .gives_up = stop_requested};
}

Result<QuicDef> link_of(const Options& options) {
    // Room for those in a handshake, and for those who are to be told that the server is full.
    const int max_peers = options.serving.server.max_players + 256;
    return game::with_own_files(
        {options.address, path_from_text(options.identity), options.lag_milliseconds / 1000,
         options.loss_percent / 100, max_peers},
        options.role == game::Role::server);
}

}  // namespace karst::cli
