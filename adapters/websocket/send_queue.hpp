#pragma once

#include <array>
#include <deque>
#include <optional>

#include "frames.hpp"

namespace karst::websocket {

/// Puts one peer's three channels on one stream. Nothing can overtake what TCP has taken, so bulk
/// messages go last, in parts, and only while few are unacknowledged. As in LEDBAT (RFC 6817), that
/// window grows only while it adds little to the round trip. Times are seconds on any clock.
class SendQueue {
public:
    static constexpr std::size_t part_bytes = 4 << 10;
    static constexpr std::size_t least_window = 2 * part_bytes, most_window = 192 << 10;
    /// The seconds that bulk messages may add to the delay of a live one.
    static constexpr double target_delay = 0.05;
    static constexpr std::size_t max_unreliable_bytes = 1100;
    /// With more unacknowledged, an unreliable message would come too late, and is dropped.
    static constexpr std::size_t max_unreliable_backlog = 32 << 10;

    void push(Channel channel, ByteView message);
    /// The frame to write now, if any.
    std::optional<Bytes> next(double time);
    /// The peer has so many more frames. False if that is more than were sent.
    bool acknowledge(std::size_t frames, double time);

    /// Waiting or unacknowledged.
    std::size_t queued_bytes(Channel channel) const { return queued_[static_cast<int>(channel)]; }

private:
    struct Sent {
        Channel channel;
        std::size_t bytes;
        double time;
        bool was_alone;  ///< Whether it waited behind nothing.
    };

    void adapt_window(const Sent& part, double round_trip);

    std::deque<Bytes> urgent_, bulk_;  ///< Frames.
    std::deque<Sent> unacknowledged_;
    std::array<std::size_t, 3> queued_ = {};
    std::size_t bulk_in_flight_ = 0, window_ = 2 * least_window;
    std::optional<double> base_round_trip_;
};

}  // namespace karst::websocket
