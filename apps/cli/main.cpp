#include <fmt/format.h>

#include "cli/bake.hpp"
#include "cli/bots.hpp"
#include "cli/command_loop.hpp"
#include "cli/inspect.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "cli/platform.hpp"
#include "cli/save_verbs.hpp"
#include "game/own_files.hpp"
#include "game/save_place.hpp"

namespace karst::cli {
namespace {

using game::Role;
using OpenedSession = Result<std::unique_ptr<game::Session>>;

OpenedSession open_server(const game::HostDef& host, const Options& options) {
    Result<std::unique_ptr<QuicTransport>> transport = QuicTransport::listen(link_of(options));
    if (!transport) return transport.error();
    const std::string address = (*transport)->local_address();
    OpenedSession session = game::serve(host, options.serving, *std::move(transport));
    favour_main_thread();  // A tick must not wait for a save.
    if (session) print_line(stdout, fmt::format(R"({{"listening": "{}"}})", address));
    return session;
}

/// A bake with a misspelt save must not go ahead without its edits.
Result<> check_save_exists(const Options& options) {
    if (options.pack.empty() || options.save.place.empty()) return {};
    const Result<game::SavePlace> place = game::SavePlace::parse(options.save.place);
    const Result<std::unique_ptr<Storage>> save = place ? place->open_snapshot() : place.error();
    return save ? Result<>() : save.error();
}

/// It leaves in `scene` the one that it has read.
OpenedSession open_session(const Options& options, Scene& scene) {
    if (const Result<> found = check_save_exists(options); !found) return found.error();
    if (!options.script.empty()) {
        if (const Result<> opened = read_input_from(options.script); !opened) return opened.error();
    }
    if (options.role == Role::client) {
        // A client has nothing to save, so a signal may end it while it waits to get through.
        OpenedSession session = game::join({link_of(options),
                                            {},
                                            options.serving.password,
                                            options.predicts,
                                            game::own_file("cache.db"),
                                            log_line});
        catch_signals(SecondSignal::ends_program);
        return session;
    }
    const Result<game::HostDef> host = host_of(options);
    if (!host) return host.error();
    scene = host->scene;
    catch_signals(options.save.place.empty() && options.role == Role::local
                      ? SecondSignal::ends_program
                      : SecondSignal::is_ignored);
    return options.role == Role::server ? open_server(*host, options) : game::open_local(*host);
}

ExitStatus run(const Options& options) {
    std::unique_ptr<MetricsEndpoint> metrics;
    if (!options.metrics.empty()) {
        Result<std::unique_ptr<MetricsEndpoint>> opened = MetricsEndpoint::open(options.metrics);
        if (!opened) {
            log_line(opened.error().message);
            return ExitStatus::could_not_start;
        }
        metrics = *std::move(opened);
        log_line("metrics are at http://" + metrics->address() + "/metrics");
    }
    Scene scene;
    const OpenedSession opened = open_session(options, scene);
    if (!opened) {
        log_line(opened.error().message);
        return ExitStatus::could_not_start;
    }
    game::Session& session = **opened;
    const bool bakes = !options.pack.empty();
    bool succeeded =
        (bakes && options.script.empty()) || CommandLoop(session, options, metrics.get()).run();
    if (bakes && !succeeded) log_line("nothing is baked, because a command failed");
    if (bakes && succeeded)
        succeeded = run_bake(session.world(), scene, options) == ExitStatus::success;
    game::Authority* authority = session.authority();
    if (const Result<> saved = authority != nullptr ? authority->finish() : Result<>(); !saved) {
        log_line(saved.error().message);
        return ExitStatus::command_failed;
    }
    return succeeded ? ExitStatus::success : ExitStatus::command_failed;
}

}  // namespace
}  // namespace karst::cli

int main(int count, char** arguments) {
    using namespace karst::cli;
    fill_standard_streams();
    const std::variant<Options, ExitStatus> parsed = parse_options(count, arguments);
    if (const auto* status = std::get_if<ExitStatus>(&parsed)) return static_cast<int>(*status);
    const auto& options = std::get<Options>(parsed);
    if (!options.inspected.empty()) return static_cast<int>(run_inspect(options));
    if (options.bots) return static_cast<int>(run_bots(options));
    const ExitStatus status = options.verb ? run_save_verb(options) : run(options);
    // For a server a signal is the usual way to stop; for a script it is an interruption.
    if (options.role != karst::game::Role::server) pass_on_signal();
    return static_cast<int>(status);
}
