#include "cli/options.hpp"

#include <algorithm>
#include <thread>

#include <CLI/CLI.hpp>

namespace karst::cli {
namespace {

constexpr int most_threads = 256;

/// Unlike CLI::Range, this refuses NaN.
CLI::Validator between(double least, double most, const std::string& range) {
    auto check = [=](const std::string& text) {
        char* end = nullptr;
        const double value = std::strtod(text.c_str(), &end);
        const bool valid = !text.empty() && *end == '\0' && value >= least && value <= most;
        return valid ? std::string() : "it is \"" + text + "\"; it must be " + range;
    };
    return {check, ""};
}

/// An unset shell variable must not quietly turn a save off.
std::string check_path(const std::string& text) {
    return text.empty() ? "it is empty; it must name a file" : "";
}

CLI::Option* add_path(CLI::App& app, const std::string& name, std::string& path,
                      const std::string& help) {
    return app.add_option(name, path, help)->type_name("FILE")->check(check_path);
}

void add_script(CLI::App& app, Options& options) {
    add_path(app, "SCRIPT", options.script, "Commands, one a line; by default standard input");
}

void add_identity(CLI::App& app, Options& options) {
    add_path(app, "--identity", options.identity, "This side's private key, made on first use");
}

void add_world(CLI::App& app, Options& options) {
    add_path(app, "SCENE", options.scene, "A TOML scene")->required();
    add_path(app, "--save", options.save, "Load this file if it exists, and save to it");
    app.add_option("--threads", options.threads, "Worker threads; by default one a core")
        ->type_name("N")
        ->check(between(0, most_threads, "from 0 to " + std::to_string(most_threads)));
}

void add_link(CLI::App& app, Options& options) {
    app.add_option("--lag", options.lag_milliseconds, "Simulated delay, each way")
        ->type_name("MS")
        ->check(between(0, 5000, "from 0 to 5000 milliseconds"));
    app.add_option("--loss", options.loss_percent, "Simulated loss of datagrams, each way")
        ->type_name("PERCENT")
        ->check(between(0, 99, "from 0 to 99 percent"));
}

}  // namespace

std::variant<Options, ExitStatus> parse_options(int count, const char* const* arguments) {
    Options options;
    options.threads = std::min(static_cast<int>(std::thread::hardware_concurrency()), most_threads);

    CLI::App app("Runs, serves and joins voxel worlds.", "karst");
    app.set_version_flag("--version", "karst " KARST_VERSION);
    app.require_subcommand(0, 1);
    const auto add_json = [&](CLI::App& to) {
        to.add_flag_callback(
            "--json", [&] { options.json = true; }, "Answer each command with one line of JSON");
    };
    const auto add_program = [&](const char* name, game::Role role, const char* help) -> CLI::App& {
        CLI::App& program = *app.add_subcommand(name, help);
        program.callback([&options, role] { options.role = role; });
        add_json(program);
        return program;
    };
    add_json(app);

    CLI::App& run = add_program("run", game::Role::local, "Run commands on a local world");
    add_world(run, options);
    add_script(run, options);

    CLI::App& serve = add_program("serve", game::Role::server, "Run a dedicated server");
    add_world(serve, options);
    serve.add_option("--listen", options.address, "Where to listen; port 0 picks a free one")
        ->type_name("HOST:PORT")
        ->capture_default_str();
    add_identity(serve, options);

    CLI::App& join = add_program("join", game::Role::client, "Play on a server, with no window");
    join.add_option("ADDRESS", options.address, "The server")->type_name("HOST:PORT")->required();
    add_script(join, options);
    add_identity(join, options);
    add_link(join, options);

    try {
        app.parse(count, arguments);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? ExitStatus::success : ExitStatus::could_not_start;
    }
    if (!app.get_subcommands().empty()) return options;
    std::cerr << app.help();
    return ExitStatus::could_not_start;
}

}  // namespace karst::cli
