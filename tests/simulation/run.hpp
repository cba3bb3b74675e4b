#pragma once

#include <map>
#include <string>
#include <vector>

#include "simulation/plan.hpp"
#include "simulation/violation.hpp"

namespace karst::simulation {

/// How often something happened, by its name.
using Tally = std::map<std::string, std::int64_t>;

struct RunReport {
    std::size_t steps = 0;  ///< That were begun.
    Tally operations;
    Tally refusals;  ///< The steps of each operation in which a call failed.
    Tally faults;
    std::vector<Violation> violations;  ///< A run ends at its first.

    static auto fields(auto& it) {
        return std::tie(it.steps, it.operations, it.refusals, it.faults, it.violations);
    }
};

/// Plays the steps, and after each checks the law of that name, or with no name all of them.
RunReport play(const Plan& plan, const std::string& law);
/// The same in a process of its own, so that a crash or a hang is one more violation.
RunReport play_in_fork(const Plan& plan, const std::string& law);

}  // namespace karst::simulation
