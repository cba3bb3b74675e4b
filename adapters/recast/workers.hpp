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
    ~Workers() override;

    int worker_count() const override { return static_cast<int>(threads_.size()); }
    void submit(std::function<void()> job) override;

private:
    void work();
    void stop();

    std::mutex mutex_;
    std::condition_variable wake_;
    std::deque<std::function<void()>> jobs_;
    bool is_stopping_ = false;
    std::vector<std::thread> threads_;  ///< libc++ before version 20 has no std::jthread.
};

}  // namespace karst::recast
