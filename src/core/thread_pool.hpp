#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <vector>

#include <karst/jobs.hpp>

namespace karst::detail {

/// The job system of a host that asks for threads and brings none. Jobs that have not started when
/// it goes are dropped.
class ThreadPool final : public JobSystem {
public:
    explicit ThreadPool(int threads);
    ~ThreadPool() override;

    int worker_count() const override { return static_cast<int>(threads_.size()); }
    void submit(std::function<void()> job) override;

private:
    void work();

    std::mutex mutex_;
    std::condition_variable wake_;
    std::deque<std::function<void()>> jobs_;
    bool stopping_ = false;
    std::vector<std::thread> threads_;
};

}  // namespace karst::detail
