#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <utility>

#include <karst/jobs.hpp>

namespace karst::detail {

/// One job and its result. The job never runs once this is gone, so it may use what outlives this.
template <class T>
class BackgroundJob {
public:
    /// It is not begun until its result is asked for.
    explicit BackgroundJob(std::function<T()> work) { state_->work = std::move(work); }
    /// With no job system, it is done at once.
    BackgroundJob(JobSystem* jobs, std::function<T()> work) : BackgroundJob(std::move(work)) {
        if (jobs == nullptr) {
            state_->run();
        } else {
            jobs->submit([state = state_] { state->run(); });
        }
    }
    BackgroundJob(const BackgroundJob&) = delete;
    BackgroundJob& operator=(const BackgroundJob&) = delete;
    ~BackgroundJob() {
        if (!state_->is_claimed.exchange(true)) return;
        state_->is_done.wait(false);
    }

    bool is_done() const { return state_->is_done; }
    /// Does the work itself unless a worker has begun, since the host's jobs may never run.
    T& wait() {
        state_->run();
        state_->is_done.wait(false);
        return *state_->result;
    }
    T take() { return std::move(wait()); }

private:
    struct State {
        void run() {
            if (is_claimed.exchange(true)) return;
            result = std::exchange(work, {})();
            is_done = true;
            is_done.notify_all();
        }

        std::function<T()> work;
        std::optional<T> result;
        std::atomic<bool> is_claimed = false, is_done = false;
    };

    std::shared_ptr<State> state_ = std::make_shared<State>();
};

}  // namespace karst::detail
