#pragma once

#include "support/held_jobs.hpp"

namespace karst::simulation {

/// The game's job system. Its jobs run between the updates, when a step says so.
class Workers final : public JobSystem {
public:
    int worker_count() const override { return held_.worker_count(); }
    void submit(std::function<void()> job) override {
        ++submitted;
        is_broken ? job() : held_.submit(std::move(job));
    }

    void run_one(test::Random& random) { held_.run_one(random); }
    void run_all() { held_.run_all(); }

    std::int64_t submitted = 0;
    bool is_broken = false;  ///< If so, each job runs at once, on the caller's thread.

private:
    test::HeldJobs held_;
};

}  // namespace karst::simulation
