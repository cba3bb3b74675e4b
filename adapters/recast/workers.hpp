#pragma once

#include <condition_variable>
#include <deque>
#include <karst/jobs.hpp>
#include <mutex>
#include <thread>
#include <vector>

namespace karst::recast {

/// Threads for a host that has none to lend. Jobs that have not begun by its end never run.
class Workers final : public JobSystem {
public:
    explicit Workers(int count);

    int worker_count() const override { return static_cast<int>(threads_.size()); }
    void submit(std::function<void()> job) override;

private:
    void work(const std::stop_token& stop);

    std::mutex mutex_;
    std::condition_variable_any wake_;
    std::deque<std::function<void()>> jobs_;
    std::vector<std::jthread> threads_;  ///< Last, so that they end before what they use.
};

}  // namespace karst::recast
