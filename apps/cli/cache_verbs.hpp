#pragma once

#include "cli/options.hpp"

namespace karst::cli {

/// Shows or empties the user's cache of servers' assets.
ExitStatus run_cache_verb(const Options& options);

}  // namespace karst::cli
