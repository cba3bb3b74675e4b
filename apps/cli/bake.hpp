#pragma once

#include "cli/options.hpp"

namespace karst::cli {

/// Writes the world as it is now to `options.pack`, and prints the outcome.
ExitStatus run_bake(const World& world, const Scene& scene, const Options& options);

}  // namespace karst::cli
