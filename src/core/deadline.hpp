#pragma once

#include <chrono>
#include <limits>

namespace karst::detail {

/// When a slice of work should stop. It decides only how much gets done, never what comes of it.
class Deadline {
public:
    explicit Deadline(double seconds) : seconds_(seconds) {}
    static Deadline never() { return Deadline(std::numeric_limits<double>::infinity()); }

    bool is_never() const { return seconds_ == std::numeric_limits<double>::infinity(); }
    double seconds_left() const {
        return seconds_ - std::chrono::duration<double>(Clock::now() - start_).count();
    }
    bool passed() const { return !is_never() && seconds_left() <= 0; }

private:
    using Clock = std::chrono::steady_clock;

    Clock::time_point start_ = Clock::now();
    double seconds_;
};

}  // namespace karst::detail
