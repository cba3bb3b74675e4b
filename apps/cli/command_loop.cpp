#include "cli/command_loop.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "cli/line_source.hpp"
#include "cli/output.hpp"
#include "cli/platform.hpp"
#include "game/resource_guard.hpp"

namespace karst::cli {
namespace {

using game::Role;

// A transport cannot wait for standard input as well, so the two take turns: a command is seen at
// once, and a datagram within this long.
constexpr double network_turn_seconds = 0.003;
constexpr double signal_turn_seconds = 0.1;

}  // namespace

CommandLoop::CommandLoop(game::Session& session, const Options& options, MetricsEndpoint* metrics)
    : session_(session),
      options_(options),
      metrics_(metrics),
      console_(session, options.json ? console::Format::json : console::Format::text) {}

bool CommandLoop::run() {
    const auto make_lines =
        is_interactive() && !options_.json ? make_line_editor : make_line_reader;
    std::unique_ptr<LineSource> lines = make_lines([this] { return await_input(); });
    for (std::size_t number = 1; !stopping(); ++number) {
        const std::optional<std::string> line = lines->next();
        if (!line) break;
        run_line(*line, number);
        keep_up();
    }
    lines.reset();
    while (session_.role() == Role::server && !stopping()) {
        session_.wait(game::tick_seconds / 2);
        keep_up();
    }
    if (const Result<> enough = game::check_memory(); !enough) {
        log_line("stopping, because " + enough.error().message);
        return false;
    }
    return session_.role() == Role::server ? !step_failed_ : all_succeeded_;
}

void CommandLoop::run_line(std::string_view line, std::size_t number) {
    const std::optional<console::Answer> answer = console_.run(line);
    if (!answer) return;
    all_succeeded_ = all_succeeded_ && answer->ok;
    if (!answer->ok && !options_.json) {
        const std::string place = options_.script.empty()
                                      ? ""
                                      : fmt::format("{}:{}: ", printable(options_.script), number);
        print_line(stderr, place + answer->text);
    } else if (!print_line(stdout, answer->text) && session_.role() != Role::server) {
        log_line("stopping, because standard output cannot be written");
        output_closed_ = true;
        all_succeeded_ = false;
    }
}

bool CommandLoop::await_input() {
    const bool networked = session_.role() != Role::local;
    while (!stopping()) {
        const bool ready = wait_for_input(networked ? network_turn_seconds : signal_turn_seconds);
        keep_up();
        if (ready) return true;
    }
    return false;
}

void CommandLoop::keep_up() {
    // A local world's time passes only by command, so that a script always gives the same result.
    if (session_.role() == Role::local) session_.authority()->update();
    if (metrics_ != nullptr) metrics_->serve(session_);
    // Nothing here draws or collides; meshes are made only to be counted.
    session_.world().take_batches();
    session_.world().take_collision_batches();
    session_.world().take_foliage();
    if (session_.role() == Role::local || step_failed_ || !game::check_memory()) return;
    double seconds = clock_.lap();
    // A client's long commands have stepped the session themselves, or held the player still.
    if (session_.role() == Role::client) seconds = std::min(seconds, game::tick_seconds);
    // A server's may have stepped it too.
    const game::Hosting* hosting = session_.hosting();
    if (hosting != nullptr)
        seconds = std::max(0.0, seconds - (hosting->seconds_served() - served_));
    if (const Result<> stepped = session_.step({}, seconds); !stepped) {
        log_line(stepped.error().message);
        step_failed_ = true;
    }
    if (hosting != nullptr) served_ = hosting->seconds_served();
}

bool CommandLoop::stopping() const {
    return console_.quit_requested() || output_closed_ || stop_requested() ||
           !game::check_memory() || (step_failed_ && session_.role() == Role::server);
}

}  // namespace karst::cli
