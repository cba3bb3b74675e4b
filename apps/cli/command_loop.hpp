#pragma once

#include "cli/metrics_endpoint.hpp"
#include "cli/options.hpp"
#include "console/console.hpp"
#include "game/stopwatch.hpp"

namespace karst::cli {

/// Runs the commands of standard input, and keeps the session going between them.
class CommandLoop {
public:
    /// `metrics` may be null.
    CommandLoop(game::Session& session, const Options& options, MetricsEndpoint* metrics);

    /// Returns on `quit`, on a signal, or at the end of the input, which only a server outlives.
    /// It also stops when memory has run out, or a server cannot go on. Gives false for that, and
    /// except on a server for a command that failed.
    bool run();

private:
    void run_line(std::string_view line, std::size_t number);
    bool await_input();
    void keep_up();
    bool stopping() const;

    game::Session& session_;
    const Options& options_;
    MetricsEndpoint* metrics_;
    console::Console console_;
    game::Stopwatch clock_;
    double served_ = 0;  ///< A server's own count of seconds, after the last step here.
    bool all_succeeded_ = true;
    bool output_closed_ = false;
    bool step_failed_ = false;
};

}  // namespace karst::cli
