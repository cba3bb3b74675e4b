#include "peer_table.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

namespace karst::websocket {
namespace {

using EventKind = Transport::Event::Kind;

double clock_seconds() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
}

/// It may end up in a log.
std::string reason_in(ByteView content) {
    std::string reason(reinterpret_cast<const char*>(content.data()), content.size());
    std::ranges::replace_if(
        reason, [](unsigned char letter) { return letter < ' ' || letter == 127; }, ' ');
    return reason;
}

}  // namespace

std::optional<PeerId> PeerTable::add(std::string identity, std::string address, Notify notify) {
    const std::lock_guard lock(mutex_);
    if (peers_.size() >= max_peers_) return {};
    const PeerId id{++last_peer_};
    peers_[id] = {std::move(address), std::move(notify)};
    report({.kind = EventKind::connected, .peer = id, .text = std::move(identity)});
    return id;
}

void PeerTable::receive(PeerId id, ByteView frame) {
    const std::lock_guard lock(mutex_);
    const auto found = peers_.find(id);
    if (found == peers_.end()) return;
    stats_.received_bytes += frame.size();
    if (frame.empty()) return remove(id, "the client sent an empty frame");
    const auto kind = static_cast<FrameKind>(frame[0]);
    const ByteView content = frame.subspan(1);
    if (kind == FrameKind::close) return remove(id, reason_in(content));
    if (kind <= FrameKind::unreliable && !content.empty())
        return hold_message(id, found->second, static_cast<Channel>(kind), content);
    if (kind == FrameKind::ack && content.size() == 4) {
        std::size_t count = 0;
        for (std::size_t i = 0; i < 4; ++i) count |= static_cast<std::size_t>(content[i]) << 8 * i;
        if (found->second.queue.acknowledge(count, clock_seconds())) return;
    }
    remove(id, "the client sent a frame that is not Karst's");
}

void PeerTable::hold_message(PeerId id, Peer& peer, Channel channel, ByteView message) {
    const std::size_t cost = sizeof(Transport::Event) + message.size();
    const bool fits =
        peer.held_bytes + cost <= max_held_of_peer && held_bytes_ + cost <= max_held_of_all;
    if (channel == Channel::unreliable &&
        (!fits || message.size() > SendQueue::max_unreliable_bytes))
        return;
    if (!fits) return remove(id, "the client sent more than the server has read");
    peer.held_bytes += cost;
    held_bytes_ += cost;
    report({.peer = id, .channel = channel, .bytes = {message.begin(), message.end()}});
}

std::optional<Bytes> PeerTable::next_frame(PeerId id) {
    const std::lock_guard lock(mutex_);
    const auto found = peers_.find(id);
    if (found == peers_.end()) return {};
    std::optional<Bytes> frame = found->second.queue.next(clock_seconds());
    if (frame) stats_.sent_bytes += frame->size();
    return frame;
}

std::vector<Transport::Event> PeerTable::poll() {
    const std::lock_guard lock(mutex_);
    if (std::exchange(held_bytes_, 0) > 0) {
        for (auto& [id, peer] : peers_) peer.held_bytes = 0;
    }
    return std::exchange(events_, {});
}

void PeerTable::send(PeerId id, Channel channel, ByteView message) {
    const std::lock_guard lock(mutex_);
    const auto found = peers_.find(id);
    if (found == peers_.end()) return;
    if (message.empty() || message.size() > Transport::max_message_bytes) {
        if (channel != Channel::unreliable) remove(id, "a message must have 1 to 65,536 bytes");
        return;
    }
    Peer& peer = found->second;
    if (peer.queue.queued_bytes(channel) + message.size() > max_queued_bytes)
        return remove(id, "more than 64 MiB are waiting for the client");
    peer.queue.push(channel, message);
    peer.has_news = true;
}

void PeerTable::flush() {
    const std::lock_guard lock(mutex_);
    for (auto& [id, peer] : peers_) {
        if (std::exchange(peer.has_news, false)) peer.notify({});
    }
}

std::size_t PeerTable::queued_bytes(PeerId id, Channel channel) const {
    const std::lock_guard lock(mutex_);
    const auto found = peers_.find(id);
    return found != peers_.end() ? found->second.queue.queued_bytes(channel) : 0;
}

void PeerTable::close(PeerId id, std::string_view reason) {
    const std::lock_guard lock(mutex_);
    remove(id, reason);
}

void PeerTable::wait(double seconds) {
    constexpr double day = 86400;  // Keeps infinity, too, inside the range of the clock.
    if (!(seconds > 0)) return;
    std::unique_lock lock(mutex_);
    has_events_.wait_for(lock, std::chrono::duration<double>(std::min(seconds, day)),
                         [this] { return !events_.empty(); });
}

WebSocketStats PeerTable::stats() const {
    const std::lock_guard lock(mutex_);
    return stats_;
}

std::string PeerTable::remote_address(PeerId id) const {
    const std::lock_guard lock(mutex_);
    const auto found = peers_.find(id);
    return found != peers_.end() ? found->second.address : std::string();
}

void PeerTable::remove(PeerId id, std::string_view reason) {
    const auto removed = peers_.extract(id);
    if (!removed) return;
    const std::string text(reason.substr(0, max_reason_bytes));
    removed.mapped().notify(text);
    report({.kind = EventKind::disconnected, .peer = id, .text = text});
}

void PeerTable::report(Transport::Event event) {
    events_.push_back(std::move(event));
    has_events_.notify_all();
}

}  // namespace karst::websocket
