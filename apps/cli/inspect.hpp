#pragma once

#include "cli/options.hpp"

namespace karst::cli {

/// Prints what a scene, a heightmap or a mesh holds.
ExitStatus run_inspect(const Options& options);

}  // namespace karst::cli
