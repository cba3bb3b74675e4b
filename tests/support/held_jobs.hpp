#pragma once

#include <utility>
#include <vector>

#include <karst/jobs.hpp>
#include <karst/viewer.hpp>

#include "support/random.hpp"

namespace karst::test {

/// A host whose jobs run only when the test says so.
class HeldJobs final : public JobSystem {
public:
    int worker_count() const override { return 3; }
    void submit(std::function<void()> job) override { jobs_.push_back(std::move(job)); }

    void run_one(Random& random) {
        if (jobs_.empty()) return;
        const auto job = jobs_.begin() + random.below(static_cast<int>(jobs_.size()));
        (*job)();
        jobs_.erase(job);
    }

    void run_all() {
        for (const auto& job : std::exchange(jobs_, {})) job();
    }

private:
    std::vector<std::function<void()>> jobs_;
};

/// Each update does the least that it can, so every state on the way is seen.
inline constexpr MeshBudget least_budget{1e-9, 1e-9, 1e-9};

}  // namespace karst::test
