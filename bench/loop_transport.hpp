#pragma once

#include <utility>

#include <karst/transport.hpp>

namespace karst::bench {

/// One end of a perfect link.
struct LoopTransport final : Transport {
    void join(LoopTransport& end) {
        other = &end;
        end.other = this;
    }

    std::vector<Event> poll() override { return std::exchange(inbox, {}); }
    void send(PeerId peer, Channel channel, ByteView message) override {
        other->inbox.push_back(
            {Event::Kind::message, peer, channel, {message.begin(), message.end()}});
    }
    std::size_t max_unreliable_bytes() const override { return 1100; }
    void flush() override {}
    std::size_t queued_bytes(PeerId /*peer*/, Channel /*channel*/) const override { return 0; }
    void close(PeerId /*peer*/, std::string_view /*reason*/) override {}

    LoopTransport* other = nullptr;
    std::vector<Event> inbox = {{Event::Kind::connected, {1}}};
};

}  // namespace karst::bench
