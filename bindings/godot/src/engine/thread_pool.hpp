#pragma once

#include <karst/jobs.hpp>

#include "engine/values.hpp"

namespace karst::godot {

/// Runs Karst's jobs on Godot's WorkerThreadPool.
class ThreadPool final : public JobSystem {
public:
    ThreadPool() = default;
    ThreadPool(const ThreadPool&) = delete;
    ThreadPool& operator=(const ThreadPool&) = delete;
    ~ThreadPool() override { finish(); }

    int worker_count() const override;
    void submit(std::function<void()> job) override;
    /// Godot keeps a finished task until it is waited for. Call this each frame.
    void collect();
    /// Waits for all.
    void finish();

private:
    std::vector<std::int64_t> tasks_;
};

}  // namespace karst::godot
