#include "simulation/search.hpp"

#include <chrono>
#include <iomanip>
#include <list>
#include <ostream>

#include "simulation/fork.hpp"
#include "simulation/operations/table.hpp"

namespace karst::simulation {
namespace {

Reports play_share(const Search& search, int process) {
    // The steady clock is the simulation's own.
    const auto start = std::chrono::system_clock::now();
    const auto has_time = [&] {
        return std::chrono::system_clock::now() - start <
               std::chrono::duration<double>(search.seconds);
    };
    Reports reports;
    for (std::uint64_t i = process; i < search.seeds && has_time(); i += search.processes) {
        const std::uint64_t seed = search.first_seed + i;
        reports[seed] = play_in_fork(plan_of(seed), search.law);
    }
    return reports;
}

void add_to(Tally& sum, const Tally& part) {
    for (const auto& [name, count] : part) sum[name] += count;
}

}  // namespace

Reports run_search(const Search& search) {
    std::list<Fork> processes;
    for (int process = 0; process < search.processes; ++process)
        processes.emplace_back([&] { return pack(play_share(search, process)); });
    Reports reports;
    for (Fork& process : processes) reports.merge(unpack<Reports>(process.wait()));
    return reports;
}

void print_summary(const Reports& reports, std::ostream& out) {
    RunReport sum;
    std::map<std::string, std::string> seeds_by_fault;
    for (const auto& [seed, report] : reports) {
        sum.steps += report.steps;
        add_to(sum.operations, report.operations);
        add_to(sum.refusals, report.refusals);
        add_to(sum.faults, report.faults);
        for (const Violation& violation : report.violations)
            seeds_by_fault[violation.law + ": " + violation.claim] += " " + std::to_string(seed);
    }
    out << "   steps  with an error  operation\n";
    for (const Operation& operation : operations()) {
        const std::string name(operation.name);
        out << std::setw(8) << sum.operations[name] << std::setw(15) << sum.refusals[name] << "  "
            << name << '\n';
    }
    out << "\n   calls  fault\n";
    for (const auto& [name, count] : sum.faults)
        out << std::setw(8) << count << "  " << name << '\n';
    out << '\n' << reports.size() << " seeds";
    if (!reports.empty()) out << " from " << reports.begin()->first;
    out << ", " << sum.steps << " steps\n";
    for (const auto& [fault, seeds] : seeds_by_fault)
        out << "Broken: " << fault << "; seeds" << seeds << '\n';
    if (seeds_by_fault.empty()) out << "No law was broken.\n";
}

}  // namespace karst::simulation
