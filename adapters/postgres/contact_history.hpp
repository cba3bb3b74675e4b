#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <mutex>

namespace karst::postgres {

/// When this program has seen the database answer, since it last lost its session. For any thread.
class ContactHistory {
public:
    using Clock = std::chrono::steady_clock;

    /// What lies further back is forgotten.
    static constexpr std::chrono::milliseconds longest_span{30'000};

    /// `session` tells the session that has just answered from those before it.
    void add_answer(std::uint64_t session) {
        const std::lock_guard lock(mutex_);
        if (session != session_) answers_.clear();
        session_ = session;
        answers_.push_back(Clock::now());
        while (answers_.size() > 1 && answers_.back() - answers_[1] > longest_span)
            answers_.pop_front();
    }

    /// Whether it was answering for all of `span` up to its last answer, with no longer pause than
    /// `longest_pause`.
    bool covers(Clock::duration span, Clock::duration longest_pause) const {
        if (span <= Clock::duration::zero()) return true;
        const std::lock_guard lock(mutex_);
        for (std::size_t i = answers_.size(); i > 1; --i) {
            if (answers_[i - 1] - answers_[i - 2] > longest_pause) return false;
            if (answers_.back() - answers_[i - 2] >= span) return true;
        }
        return false;
    }

private:
    mutable std::mutex mutex_;
    std::uint64_t session_ = 0;
    std::deque<Clock::time_point> answers_;
};

}  // namespace karst::postgres
