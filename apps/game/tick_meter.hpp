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
    /// See ServerStats::backlog_age.
    void end_tick(double backlog_age);

    std::int64_t ticks() const { return ticks_; }
    double total_seconds() const { return total_; }
    Times times(std::size_t last_ticks = capacity) const;
    double worst_backlog(std::size_t last_ticks) const;

private:
    double busy_ = 0, total_ = 0;
    std::int64_t ticks_ = 0;
    std::deque<float> latest_, backlogs_;
};

/// Of this program, in bytes; 0 where the system does not say.
std::uint64_t resident_memory();
/// That all threads of this program have used.
double processor_seconds();

}  // namespace karst::game
