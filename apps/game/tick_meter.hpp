#pragma once

#include <cstdint>
#include <deque>

namespace karst::game {

/// How long a server has been busy in each of its latest ticks.
class TickMeter {
public:
    /// Ten minutes.
    static constexpr std::size_t capacity = 18'000;

    struct Times {
        double median = 0, slow = 0, worst = 0;  ///< Seconds; slow is the 99th percentile.
    };

    void add_work(double seconds) { busy_ += seconds; }
    void end_tick();

    std::int64_t ticks() const { return ticks_; }
    double total_seconds() const { return total_; }
    Times times(std::size_t last_ticks = capacity) const;

private:
    double busy_ = 0, total_ = 0;
    std::int64_t ticks_ = 0;
    std::deque<float> latest_;
};

/// Of this program, in bytes; 0 where the system does not say.
std::uint64_t resident_memory();

}  // namespace karst::game
