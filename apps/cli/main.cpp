#include <fmt/format.h>

#include "cli/bake.hpp"
#include "cli/bots.hpp"
#include "cli/cache_verbs.hpp"
#include "cli/combined_transport.hpp"
#include "cli/command_loop.hpp"
#include "cli/inspect.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "cli/platform.hpp"
#include "cli/save_verbs.hpp"
#include "cli/web_listener.hpp"
#include "game/own_files.hpp"
#include "game/resource_guard.hpp"
#include "game/save_place.hpp"

namespace karst::cli {
namespace {

using game::Role;
using OpenedSession = Result<std::unique_ptr<game::Session>>;

OpenedSession open_server(const game::HostDef& host, const Options& options) {
    const Result<QuicDef> link = link_of(options);
    if (!link) return link.error();
    Result<std::unique_ptr<QuicTransport>> transport = QuicTransport::listen(*link);
    if (!transport) return transport.error();
    std::string addresses = fmt::format(R"("listening": "{}")", (*transport)->local_address());
    if (!options.web.address.empty()) {
        Result<std::unique_ptr<WebSocketTransport>> web =
            listen_for_browsers(options, link->max_peers);
        if (!web) return web.error();
        addresses += fmt::format(R"(, "web": "{}")", (*web)->local_address());
        transport = combine(*std::move(transport), *std::move(web));
    }
    OpenedSession session = game::serve(host, options.serving, *std::move(transport));
    favour_main_thread();  // A tick must not wait for a save.
    if (options.has_default_save) {
        if (session) log_line("the world is saved in " + host.save.place);
        if (!session && session.error().code == ErrorCode::in_use) {
            return Error{ErrorCode::in_use, session.error().message +
                                                "; or give this server --save FILE or --no-save"};
        }
    }
    if (session) print_line(stdout, "{" + addresses + "}");
    return session;
}

OpenedSession open_client(const Options& options) {
    const Result<QuicDef> link = link_of(options);
    const Result<std::filesystem::path> cache = link ? game::own_cache() : link.error();
    if (!cache) return cache.error();
    return game::join({*link, {}, options.serving.password, options.predicts, *cache, log_line});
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
        OpenedSession session = open_client(options);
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

/// Gives whether all succeeded.
bool run_and_bake(game::Session& session, const Scene& scene, const Options& options,
                  MetricsEndpoint* metrics) {
    const bool bakes = !options.pack.empty();
    try {
        const bool succeeded =
            (bakes && options.script.empty()) || CommandLoop(session, options, metrics).run();
        if (bakes && !succeeded) log_line("nothing is baked, because a command failed");
        if (!bakes || !succeeded) return succeeded;
        return run_bake(session.world(), scene, options) == ExitStatus::success;
    } catch (const std::bad_alloc&) {
        game::release_memory_reserve();
        log_line("stopping, because the program is out of memory");
        return false;
    }
}

ExitStatus run(const Options& options) {
    std::unique_ptr<MetricsEndpoint> metrics;
    if (!options.metrics.empty()) {
        Result<std::unique_ptr<MetricsEndpoint>> opened = MetricsEndpoint::open(
            options.metrics, options.has_open_metrics || options.serving.is_open);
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
    const bool succeeded = run_and_bake(session, scene, options, metrics.get());
    game::release_memory_reserve();
    game::Authority* authority = session.authority();
    if (const Result<> saved = authority != nullptr ? authority->finish() : Result<>(); !saved) {
        log_line(saved.error().message);
        return ExitStatus::command_failed;
    }
    return succeeded ? ExitStatus::success : ExitStatus::command_failed;
}

}  // namespace
}  // namespace karst::cli

int main(int count, char** arguments) try {
    using namespace karst::cli;
    fill_standard_streams();
    karst::game::guard_resources();
    const std::variant<Options, ExitStatus> parsed = parse_options(count, arguments);
    if (const auto* status = std::get_if<ExitStatus>(&parsed)) return static_cast<int>(*status);
    const auto& options = std::get<Options>(parsed);
    if (!options.inspected.empty()) return static_cast<int>(run_inspect(options));
    if (options.cache_verb) return static_cast<int>(run_cache_verb(options));
    if (options.bots) return static_cast<int>(run_bots(options));
    const ExitStatus status = options.verb ? run_save_verb(options) : run(options);
    // For a server a signal is the usual way to stop; for a script it is an interruption.
    if (options.role != karst::game::Role::server) pass_on_signal();
    return static_cast<int>(status);
} catch (const std::bad_alloc&) {
    std::fputs("karst: the program is out of memory\n", stderr);
    return 1;
}
