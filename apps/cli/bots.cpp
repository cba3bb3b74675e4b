#include "cli/bots.hpp"

#include <algorithm>
#include <functional>
#include <thread>

#include <fmt/format.h>

#include "cli/bot.hpp"
#include "cli/output.hpp"
#include "cli/platform.hpp"

namespace karst::cli {
namespace {

constexpr int joins_in_frame = 4;
/// A server takes only so many from one address that have yet to prove its password.
constexpr int most_joining_with_password = 16;
constexpr double patience_seconds = 120;
constexpr int memory_readings = 10;

class Swarm {
public:
    Swarm(const Options& options, const QuicDef& link)
        : def_(*options.bots),
          join_{link, {.chunk_budget = 8 << 20, .debris = false}, options.serving.password} {
        join_.link.identity.clear();  // Each is a player of its own.
    }

    Result<console::Fields> run() {
        if (def_.light >= def_.count)
            return Error{.message =
                             "--light must be less than --count, so that one bot checks hashes"};
        if (Result<> joined = join(); !joined) return joined.error();
        log_line(fmt::format("{} bots have joined, and dig for {} s", bots_.size(), def_.seconds));
        const Result<game::Report> first = first_report();
        if (!first) return first.error();
        const std::int64_t received = sum_of("received_bytes");
        const double start = now_;
        const double end = start + def_.seconds;
        std::optional<game::Report> last;
        console::Numbers megabytes;
        // The first bot asks all along. Only the answer at the end is of the whole run.
        const Result<> played = run_frames(def_.seconds + patience_seconds, [&](double seconds) {
            for (Bot& bot : bots_) {
                if (now_ < end) bot.play(now_, seconds, def_.digs_per_second, tally_);
            }
            if (now_ <
                start + def_.seconds * static_cast<double>(megabytes.size() + 1) / memory_readings)
                return false;
            last = bots_[0].audit(now_,
                                  static_cast<std::uint32_t>((now_ - start) / game::tick_seconds));
            if (last) megabytes.push_back(static_cast<double>(last->memory) / 1e6);
            if (last) bots_[0].forget_report(now_);
            return last && now_ >= end;
        });
        if (!played) return played.error();
        const double rate =
            static_cast<double>(sum_of("received_bytes") - received) / (now_ - start) / def_.count;
        const double processor_share =
            (last->processor_seconds - first->processor_seconds) / (now_ - start) / def_.count;
        if (Result<> audited = audit(); !audited) return audited.error();

        std::ranges::sort(tally_.delays);
        const auto delay = [&](std::size_t percent) {
            return tally_.delays.empty()
                       ? 0.0
                       : 1000.0 * tally_.delays[tally_.delays.size() * percent / 100];
        };
        return console::Fields{{"hashes_agree", std::ranges::all_of(bots_, &Bot::agrees)},
                               {"bots", std::int64_t{def_.count}},
                               {"digs", tally_.digs},
                               {"refused", tally_.refused},
                               {"repairs", sum_of("repairs")},
                               {"reconnects", sum_of("reconnects")},
                               {"tick_median_ms", 1000 * last->median_tick},
                               {"tick_p99_ms", 1000 * last->slow_tick},
                               {"tick_worst_ms", 1000 * last->worst_tick},
                               {"backlog_worst_ms", 1000 * last->worst_backlog},
                               {"server_cpu_ms_each", 1000 * processor_share},
                               {"delay_median_ms", delay(50)},
                               {"delay_p99_ms", delay(99)},
                               {"bytes_per_second_each", rate},
                               {"server_megabytes", megabytes}};
    }

private:
    Result<> join() {
        std::optional<Error> failure;
        const Result<> ran = run_frames(patience_seconds + def_.count, [&](double /*seconds*/) {
            const auto joining =
                std::ranges::count_if(bots_, [](Bot& bot) { return !bot.player().has_arrived(); });
            if (!join_.password.empty() && joining >= most_joining_with_password) return false;
            for (int i = 0; i < joins_in_frame && std::ssize(bots_) < def_.count && !failure; ++i) {
                join_.keeps_ground = std::ssize(bots_) < def_.count - def_.light;
                Result<std::unique_ptr<game::ClientSession>> player =
                    game::ClientSession::connect(join_);
                if (player) {
                    bots_.emplace_back(*std::move(player), def_.seed * 1'000'003 + bots_.size(),
                                       !join_.keeps_ground);
                } else {
                    failure = player.error();
                }
            }
            return failure ||
                   (std::ssize(bots_) == def_.count && std::ranges::all_of(bots_, [](Bot& bot) {
                        return bot.player().has_arrived();
                    }));
        });
        return failure ? *failure : ran;
    }

    Result<game::Report> first_report() {
        std::optional<game::Report> report;
        const Result<> ran = run_frames(patience_seconds, [&](double /*seconds*/) {
            return (report = bots_[0].audit(now_, 0)).has_value();
        });
        bots_[0].forget_report(now_);
        return ran ? Result(*report) : ran.error();
    }

    Result<> audit() {
        if (Result<> quiet = run_frames(
                patience_seconds,
                [&](double /*seconds*/) { return std::ranges::all_of(bots_, &Bot::is_answered); });
            !quiet)
            return quiet;
        // A few at a time, since each costs the server a hash.
        return run_frames(patience_seconds + def_.count, [&](double /*seconds*/) {
            int waiting = 0;
            for (auto bot = bots_.begin(); bot != bots_.end() && waiting < 8; ++bot) {
                if (bot->is_light()) continue;
                const std::optional<game::Report>& report = bot->audit(now_, 0);
                // The server has no hash until it has read that ground.
                if (report && report->hash == 0) bot->forget_report(now_);
                waiting += report ? 0 : 1;
            }
            return waiting == 0;
        });
    }

    /// At the server's tick rate, until `frame` gives true.
    Result<> run_frames(double limit, const std::function<bool(double seconds)>& frame) {
        const double start = now_;
        for (double last = now_; now_ - start < limit;) {
            now_ += clock_.lap();
            const double begun = now_;
            if (frame(
                    std::min<double>(begun - std::exchange(last, begun), game::InputStep::longest)))
                return {};
            for (Bot& bot : bots_) {
                if (Result<> exchanged = bot.exchange(now_ += clock_.lap(), tally_); !exchanged)
                    return exchanged;
            }
            std::this_thread::sleep_for(
                std::chrono::duration<double>(begun + game::tick_seconds - now_));
        }
        return Error{ErrorCode::io, "the server has not answered all bots in time"};
    }

    std::int64_t sum_of(const std::string& figure) {
        std::int64_t sum = 0;
        for (Bot& bot : bots_) sum += bot.player().stats().at(figure);
        return sum;
    }

    BotsDef def_;
    game::JoinDef join_;
    std::vector<Bot> bots_;
    Tally tally_;
    game::Stopwatch clock_;
    double now_ = 0;
};

}  // namespace

ExitStatus run_bots(const Options& options) {
    raise_file_limit();
    const Result<QuicDef> link = link_of(options);
    const Result<console::Fields> fields = link ? Swarm(options, *link).run() : link.error();
    print_answer(fields, options.json);
    if (!fields) return ExitStatus::could_not_start;
    return std::get<bool>(fields->front().value) ? ExitStatus::success : ExitStatus::command_failed;
}

}  // namespace karst::cli
