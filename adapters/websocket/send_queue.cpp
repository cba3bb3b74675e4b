#include "send_queue.hpp"

#include <algorithm>

namespace karst::websocket {

void SendQueue::push(Channel channel, ByteView message) {
    if (channel == Channel::unreliable &&
        (message.size() > max_unreliable_bytes || queued_bytes(channel) > max_unreliable_backlog))
        return;
    queued_[static_cast<int>(channel)] += message.size();
    for (; channel == Channel::bulk && message.size() > part_bytes;
         message = message.subspan(part_bytes))
        bulk_.push_back(make_frame(FrameKind::bulk_part, message.first(part_bytes)));
    (channel == Channel::bulk ? bulk_ : urgent_)
        .push_back(make_frame(static_cast<FrameKind>(channel), message));
}

std::optional<Bytes> SendQueue::next(double time) {
    const bool is_bulk = urgent_.empty();
    if (is_bulk && (bulk_.empty() || bulk_in_flight_ >= window_)) return {};
    std::deque<Bytes>& frames = is_bulk ? bulk_ : urgent_;
    Bytes frame = std::move(frames.front());
    frames.pop_front();
    const std::size_t bytes = frame.size() - 1;
    unacknowledged_.push_back({is_bulk ? Channel::bulk : static_cast<Channel>(frame[0]), bytes,
                               time, bulk_in_flight_ == 0});
    if (is_bulk) bulk_in_flight_ += bytes;
    return frame;
}

bool SendQueue::acknowledge(std::size_t frames, double time) {
    if (frames > unacknowledged_.size()) return false;
    for (; frames > 0; --frames, unacknowledged_.pop_front()) {
        const Sent& sent = unacknowledged_.front();
        queued_[static_cast<int>(sent.channel)] -= sent.bytes;
        if (sent.channel != Channel::bulk) continue;
        bulk_in_flight_ -= sent.bytes;
        adapt_window(sent, time - sent.time);
    }
    return true;
}

void SendQueue::adapt_window(const Sent& part, double round_trip) {
    // One that was alone measures the path anew, which may have become longer.
    if (part.was_alone || round_trip < base_round_trip_) base_round_trip_ = round_trip;
    const double off_target = 1 - (round_trip - *base_round_trip_) / target_delay;
    if (off_target > 0 && bulk_.empty()) return;
    // Slowly, since a delay shows only a round trip after the growth that has caused it.
    const double change = static_cast<double>(part.bytes) * std::max(off_target, -2.0) / 4;
    window_ = std::clamp(static_cast<std::size_t>(static_cast<double>(window_) + change),
                         least_window, most_window);
}

}  // namespace karst::websocket
