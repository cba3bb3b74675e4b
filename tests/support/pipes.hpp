#pragma once

#include <deque>
#include <functional>
#include <map>
#include <utility>

#include <karst/transport.hpp>

namespace karst::test {

/// One end of in-process connections. What is sent arrives at the other end's next poll.
class PipeEnd final : public Transport {
public:
    void connect(PipeEnd& server) {
        const PeerId id{static_cast<std::uint32_t>(server.ends_.size() + 1)};
        server.ends_[id] = this;
        ends_[id] = &server;
        server.inbox_.push_back({.kind = Event::Kind::connected, .peer = id, .text = "a player"});
        inbox_.push_back({.kind = Event::Kind::connected, .peer = id});
    }

    std::vector<Event> poll() override {
        std::vector<Event> events;
        while (!inbox_.empty() && events.size() < events_per_poll) {
            events.push_back(std::move(inbox_.front()));
            inbox_.pop_front();
        }
        return events;
    }

    void send(PeerId peer, Channel channel, ByteView message) override {
        if (ends_.at(peer) == nullptr) return;
        Bytes bytes(message.begin(), message.end());
        if (tamper) tamper(bytes);
        sent_bytes += bytes.size();
        ends_.at(peer)->inbox_.push_back({Event::Kind::message, peer, channel, std::move(bytes)});
    }

    void flush() override {}

    std::size_t queued_bytes(PeerId peer, Channel channel) const override {
        if (ends_.at(peer) == nullptr) return 0;
        std::size_t bytes = 0;
        for (const Event& event : ends_.at(peer)->inbox_) {
            if (event.channel == channel) bytes += event.bytes.size();
        }
        return bytes;
    }

    void close(PeerId peer, std::string_view reason) override {
        PipeEnd* other = std::exchange(ends_.at(peer), nullptr);
        if (other == nullptr) return;
        other->ends_[peer] = nullptr;
        const Event event{
            .kind = Event::Kind::disconnected, .peer = peer, .text = std::string(reason)};
        inbox_.push_back(event);
        other->inbox_.push_back(event);
    }

    std::size_t events_per_poll = SIZE_MAX;  ///< Fewer make a slow connection.
    std::function<void(Bytes&)> tamper;      ///< Sees each message that this end sends.
    std::size_t sent_bytes = 0;

private:
    std::map<PeerId, PipeEnd*> ends_;
    std::deque<Event> inbox_;
};

}  // namespace karst::test
