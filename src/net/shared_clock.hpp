#pragma once

#include <deque>

namespace karst::detail {

/// A client's estimate of the server's clock.
class SharedClock {
public:
    void pass(double seconds);
    /// The client's own clock.
    double own_time() const { return own_; }
    /// It never runs backwards, but for a new start.
    double time() const { return time_; }
    double round_trip() const { return round_trip_; }

    /// The server's clock said so when it answered what was sent at that own time.
    void note(double sent, double server_time);
    /// Gives whether it is time to ask again.
    bool take_due();

private:
    struct Sample {
        double round_trip, lead;
    };

    double own_ = 0, time_ = 0, lead_ = 0, round_trip_ = 0, next_ping_ = 0;
    std::deque<Sample> samples_;
};

}  // namespace karst::detail
