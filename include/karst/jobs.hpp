#pragma once

#include <functional>

#include <karst/result.hpp>

namespace karst {

/// Long work that has taken a snapshot of what it reads. Call it on any thread, while the world
/// goes on. Like a WorldView, it fails with not_loaded if it needs the storage of a world that has
/// gone.
template <class T = std::monostate>
using Task = std::function<Result<T>()>;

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
