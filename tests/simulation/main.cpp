#include <getopt.h>

#include <algorithm>
#include <charconv>
#include <iostream>
#include <thread>

#include "simulation/laws/law.hpp"
#include "simulation/scene.hpp"
#include "simulation/script.hpp"
#include "simulation/search.hpp"
#include "simulation/shrink.hpp"

namespace karst::simulation {
namespace {

constexpr const char* usage = R"(Usage: karst-simulate [SECONDS] [OPTIONS]

Plays random seeds for so long, by default 60 s, and checks the laws after each step.

  --first N         Begin with this seed, in place of 1
  --seeds N         Stop after so many seeds
  --processes N     Play so many at once, in place of one for each core
  --law NAME        Check only this law
  --no-shrink       Do not shrink the runs that break a law
  --seed N          Replay one seed, and print it as a console script
  --broken-storage  With --seed: the storage forgets its commits, which must break a law
  --broken-workers  The same for workers whose jobs run on the game's thread
  --broken-budget   The same for a world that is not told of its chunk budget
  --scene           Print the scene that the scripts are for
)";

struct Options {
    Search search{.processes = static_cast<int>(std::max(1U, std::thread::hardware_concurrency()))};
    std::optional<std::uint64_t> seed;
    bool breaks_storage = false, breaks_workers = false, breaks_budget = false;
    bool shrinks = true, prints_scene = false, prints_usage = false;
};

std::uint32_t whole_number(std::string_view word, std::uint32_t least, std::uint32_t most = 1e9) {
    std::uint32_t number = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    if (error == std::errc{} && end == word.data() + word.size() && number >= least &&
        number <= most)
        return number;
    throw std::invalid_argument(
        text('"', word, "\" is no whole number from ", least, " to ", most));
}

std::string law_called(const std::string& name) {
    std::string names;
    for (const LawEntry& law : laws()) {
        if (law.name == name) return name;
        names += text(names.empty() ? "" : ", ", law.name);
    }
    throw std::invalid_argument(text("there is no law \"", name, "\"; there are ", names));
}

Options read_options(int count, char** words) {
    constexpr std::array<option, 12> known{{{"first", required_argument, nullptr, 'f'},
                                            {"seeds", required_argument, nullptr, 'n'},
                                            {"processes", required_argument, nullptr, 'p'},
                                            {"law", required_argument, nullptr, 'l'},
                                            {"no-shrink", no_argument, nullptr, 'k'},
                                            {"seed", required_argument, nullptr, 's'},
                                            {"broken-storage", no_argument, nullptr, 'b'},
                                            {"broken-workers", no_argument, nullptr, 'w'},
                                            {"broken-budget", no_argument, nullptr, 'm'},
                                            {"scene", no_argument, nullptr, 'c'},
                                            {"help", no_argument, nullptr, 'h'}}};
    Options options;
    Search& search = options.search;
    for (int key = 0; (key = getopt_long(count, words, "h", known.data(), nullptr)) != -1;) {
        switch (key) {
            case 'f': search.first_seed = whole_number(optarg, 0); break;
            case 'n': search.seeds = whole_number(optarg, 1); break;
            case 'p': search.processes = static_cast<int>(whole_number(optarg, 1, 256)); break;
            case 'l': search.law = law_called(optarg); break;
            case 'k': options.shrinks = false; break;
            case 's': options.seed = whole_number(optarg, 0); break;
            case 'b': options.breaks_storage = true; break;
            case 'w': options.breaks_workers = true; break;
            case 'm': options.breaks_budget = true; break;
            case 'c': options.prints_scene = true; break;
            case 'h': options.prints_usage = true; break;
            default: throw std::invalid_argument("see --help");
        }
    }
    if (count - optind > 1) throw std::invalid_argument("give one number of seconds");
    if (optind < count) {
        search.seconds = whole_number(words[optind], 1);
    } else if (search.seeds == Search{}.seeds) {
        search.seconds = 60;
    }
    return options;
}

void print_violation(const Violation& violation) {
    comment("Broken: ", violation.law, ": ", violation.claim);
    std::istringstream lines(violation.detail);
    for (std::string line; std::getline(lines, line);) comment("  ", line);
}

void print_shrunk(std::uint64_t seed, const Plan& plan, const Violation& violation) {
    print_script(false);
    const Plan small = shrink(plan, violation);
    print_script(true);
    print_line("");
    comment("Seed ", seed, ", shrunk to ", small.steps.size(), " steps");
    for (const Violation& found : play_in_fork(small, violation.law).violations)
        print_violation(found);
}

bool replay(const Options& options) {
    Plan plan = plan_of(*options.seed);
    plan.setup.is_storage_broken = options.breaks_storage;
    plan.setup.are_workers_broken = options.breaks_workers;
    plan.setup.has_jobs = plan.setup.has_jobs || options.breaks_workers;
    plan.setup.is_budget_broken = options.breaks_budget;
    print_script(true);
    // Unshrunk, it runs in this process, for a debugger or a search for leaks.
    const RunReport report = (options.shrinks ? play_in_fork : play)(plan, options.search.law);
    for (const Violation& violation : report.violations) {
        print_violation(violation);
        if (options.shrinks) print_shrunk(*options.seed, plan, violation);
    }
    return report.violations.empty();
}

bool search(const Options& options) {
    const Reports reports = run_search(options.search);
    print_summary(reports, std::cout);
    // Of the runs that break a law in one way, the shortest is the quickest to shrink.
    std::map<std::pair<std::string, std::string>, std::uint64_t> shortest;
    for (const auto& [seed, report] : reports) {
        for (const Violation& violation : report.violations) {
            auto& best = shortest.try_emplace({violation.law, violation.claim}, seed).first->second;
            if (report.steps < reports.at(best).steps) best = seed;
        }
    }
    for (const auto& [fault, seed] : shortest) {
        if (options.shrinks) print_shrunk(seed, plan_of(seed), reports.at(seed).violations[0]);
    }
    return shortest.empty();
}

}  // namespace
}  // namespace karst::simulation

int main(int count, char** words) {
    using namespace karst::simulation;
    try {
        const Options options = read_options(count, words);
        if (options.prints_usage || options.prints_scene) {
            std::cout << (options.prints_usage ? usage : scene_of(scene()));
            return 0;
        }
        return (options.seed ? replay(options) : search(options)) ? 0 : 1;
    } catch (const std::exception& error) {
        std::cerr << "karst-simulate: " << error.what() << '\n';
    } catch (const Violation& violation) {
        std::cerr << "karst-simulate: a process of the search failed: " << violation.detail << '\n';
    }
    return 2;
}
