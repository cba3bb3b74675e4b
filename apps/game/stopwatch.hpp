#pragma once

#include <chrono>
#include <utility>

namespace karst::game {

class Stopwatch {
public:
    /// The seconds since the last call, or since it was made.
    double lap() {
        const Clock::time_point before = std::exchange(last_, Clock::now());
        return std::chrono::duration<double>(last_ - before).count();
    }

private:
    using Clock = std::chrono::steady_clock;

    Clock::time_point last_ = Clock::now();
};

}  // namespace karst::game
