#pragma once

#include <iosfwd>
#include <limits>

#include "simulation/run.hpp"

namespace karst::simulation {

/// It ends with its seeds or its seconds, whichever run out first.
struct Search {
    std::uint64_t first_seed = 1;
    std::uint64_t seeds = std::numeric_limits<std::uint32_t>::max();
    double seconds = std::numeric_limits<double>::infinity();
    int processes = 1;
    std::string law;  ///< Empty: all.
};

/// The report of each seed that was played.
using Reports = std::map<std::uint64_t, RunReport>;

Reports run_search(const Search& search);
/// What was played, and what was broken.
void print_summary(const Reports& reports, std::ostream& out);

}  // namespace karst::simulation
