#pragma once

#include "cli/options.hpp"

namespace karst::cli {

/// Runs `options.bots` against a server, and prints how that held up.
ExitStatus run_bots(const Options& options);

}  // namespace karst::cli
