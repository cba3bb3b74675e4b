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
    /// The storage forgets what it was to commit, which shows that the laws can fail.
    bool is_storage_broken = false;
};

/// Each step has its own seed, so it makes the same choices when others are left out.
struct Step {
    const Operation* operation = nullptr;
    std::uint64_t seed = 0;
    Fault fault = Fault::none;
};

struct PlannedEdit {
    Setup setup;
    std::vector<Step> steps;
};

PlannedEdit plan_of(std::uint64_t seed);

}  // namespace karst::simulation
