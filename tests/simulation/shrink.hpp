#pragma once

#include "simulation/run.hpp"

namespace karst::simulation {

/// A plan that breaks the same law in the same way, and has no step, fault or part of its setup
/// that it could do without.
Plan shrink(Plan plan, const Violation& violation);

}  // namespace karst::simulation
