#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "simulation/storages.hpp"

namespace karst::simulation {

struct Operation;

/// What stays the same throughout a run.
struct Setup {
    bool has_jobs = false, has_physics = false, has_journal = false;
    bool is_shard = false;  ///< Whether another shard shares its storage.
    bool pays = false;      ///< Whether the game pays from `events()` into `set_data`.
    std::int64_t chunk_budget = 0;
    int clients = 0;
    /// A full server at 30 Hz on bad links, whose players have every tool.
    bool is_crowd = false;
    // These show that the laws can fail.
    bool is_storage_broken = false;   ///< It forgets what it was to commit.
    bool are_workers_broken = false;  ///< Their jobs run on the game's thread.
    bool is_budget_broken = false;    ///< The world is not told of `chunk_budget`.
};

/// Each step has its own seed, so it makes the same choices when others are left out.
struct Step {
    const Operation* operation = nullptr;
    std::uint64_t seed = 0;
    Fault fault = Fault::none;
};

struct Plan {
    Setup setup;
    std::vector<Step> steps;
};

Plan plan_of(std::uint64_t seed);

}  // namespace karst::simulation
