#include "simulation/plan.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "simulation/operations/table.hpp"
#include "support/random.hpp"

namespace karst::simulation {
namespace {

constexpr int steps_in_run = 150, steps_in_crowd = 300;
constexpr std::uint64_t seeds_per_crowd = 50;

/// Each operation as many times as its weight.
using Bag = std::vector<const Operation*>;

// A run that leaves out some operations takes the others further than one that has them all.
Bag random_bag(test::Random& random) {
    const int left_out = random.below(80);
    Bag bag;
    for (const Operation& operation : operations()) {
        // Time passes in every run, and takes the same share of it.
        const bool is_tick = operation.name == "tick";
        if (!is_tick && random.below(100) < left_out) continue;
        bag.insert(bag.end(), operation.weight * (is_tick ? 100 - left_out : 100) / 100,
                   &operation);
    }
    return bag;
}

Bag crowd_bag() {
    Bag bag;
    for (const Operation& operation : operations())
        bag.insert(bag.end(), operation.weight_in_crowd, &operation);
    return bag;
}

std::vector<Step> draw_steps(test::Random& random, const Bag& bag, int count) {
    std::vector<Step> steps(count);
    for (Step& step : steps) {
        step.operation = bag[random.below(static_cast<int>(bag.size()))];
        step.seed = random.below(1 << 30);
    }
    return steps;
}

// Faults strike some kinds of operation often and others never, so that some runs get far.
void add_faults(test::Random& random, std::vector<Step>& steps) {
    std::map<const Operation*, int> percent;
    for (const Operation& operation : operations())
        percent[&operation] = std::array{0, 0, 20, 80}[random.below(4)];
    for (Step& step : steps) {
        if (random.below(100) >= percent[step.operation]) continue;
        step.fault = std::array{Fault::one_call, Fault::one_call, Fault::later_calls,
                                Fault::lost_reply}[random.below(4)];
    }
}

}  // namespace

Plan plan_of(std::uint64_t seed) {
    test::Random random(seed);
    if (seed % seeds_per_crowd == 0) {
        return {{.chunk_budget = WorldOptions{}.chunk_budget, .clients = 32, .is_crowd = true},
                draw_steps(random, crowd_bag(), steps_in_crowd)};
    }
    const Setup setup{.has_jobs = random.below(2) == 0,
                      .has_physics = random.below(2) == 0,
                      .has_journal = random.below(3) != 0,
                      .is_shard = random.below(2) == 0,
                      .pays = random.below(2) == 0,
                      .chunk_budget = std::int64_t{random.below(3)} << 16,
                      .clients = std::max(0, random.below(6) - 2)};
    Plan plan{setup, draw_steps(random, random_bag(random), steps_in_run)};
    add_faults(random, plan.steps);
    return plan;
}

}  // namespace karst::simulation
