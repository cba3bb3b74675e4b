#pragma once

#include "cli/options.hpp"

namespace karst::cli {

/// Does what `karst save VERB` asks, and prints its one answer.
ExitStatus run_save_verb(const Options& options);

}  // namespace karst::cli
