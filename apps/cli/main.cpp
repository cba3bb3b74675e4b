#include <fmt/format.h>

#include "cli/command_loop.hpp"
#include "cli/inspect.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "cli/platform.hpp"
#include "cli/save_verbs.hpp"

namespace karst::cli {
namespace {

using game::Role;
using Opened = Result<std::unique_ptr<game::Session>>;

QuicDef link_of(const Options& options) {
    return {.address = options.address,
            .identity = path_from_text(options.identity),
            .lag = options.lag_milliseconds / 1000,
            .loss = options.loss_percent / 100};
}

Opened open_server(const game::HostDef& host, const Options& options) {
    Result<std::unique_ptr<QuicTransport>> transport = QuicTransport::listen(link_of(options));
    if (!transport) return transport.error();
    const std::string address = (*transport)->local_address();
    Opened session = game::serve(host, *std::move(transport));
    if (session) print_line(stdout, fmt::format(R"({{"listening": "{}"}})", address));
    return session;
}

Opened open_session(const Options& options) {
    if (!options.script.empty()) {
        if (const Result<> opened = read_input_from(options.script); !opened) return opened.error();
    }
    if (options.role == Role::client) {
        // A client has nothing to save, so a signal may end it while it waits to get through.
        Opened session = game::join(link_of(options), {});
        catch_signals(SecondSignal::ends_program);
        return session;
    }
    const Result<game::HostDef> host = host_of(options);
    if (!host) return host.error();
    catch_signals(options.save.place.empty() && options.role == Role::local
                      ? SecondSignal::ends_program
                      : SecondSignal::is_ignored);
    return options.role == Role::server ? open_server(*host, options) : game::open_local(*host);
}

ExitStatus run(const Options& options) {
    const Opened opened = open_session(options);
    if (!opened) {
        log_line(opened.error().message);
        return ExitStatus::could_not_start;
    }
    game::Session& session = **opened;
    const bool succeeded = CommandLoop(session, options).run();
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
    const ExitStatus status = options.verb ? run_save_verb(options) : run(options);
    // For a server a signal is the usual way to stop; for a script it is an interruption.
    if (options.role != karst::game::Role::server) pass_on_signal();
    return static_cast<int>(status);
}
