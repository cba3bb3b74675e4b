#pragma once

#include <functional>

namespace karst {

/// Lets Karst run its work on the game's own thread pool. Karst calls it only from the thread that
/// calls the world.
class JobSystem {
public:
    virtual ~JobSystem() = default;

    /// How many jobs are worth running at once; 1 or more.
    virtual int worker_count() const = 0;

    /// Runs `job` once, on any thread, in any order. A job never waits for another, and may safely
    /// run after its world is gone.
    virtual void submit(std::function<void()> job) = 0;
};

}  // namespace karst
