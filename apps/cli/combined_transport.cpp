#include "cli/combined_transport.hpp"

#include <algorithm>
#include <unordered_map>

namespace karst::cli {
namespace {

/// Only one transport can be waited on. So a browser's message waits this many seconds at most.
constexpr double longest_wait_with_browsers = 0.003;

class CombinedTransport final : public QuicTransport {
public:
    CombinedTransport(std::unique_ptr<QuicTransport> quic, std::unique_ptr<WebSocketTransport> web)
        : quic_(std::move(quic)), web_(std::move(web)) {}

    std::vector<Event> poll() override {
        std::vector<Event> events;
        collect(*quic_, quic_numbers_, events);
        collect(*web_, web_numbers_, events);
        return events;
    }
    void send(PeerId peer, Channel channel, ByteView message) override {
        if (const Route* route = find(peer)) route->transport->send(route->peer, channel, message);
    }
    std::size_t max_unreliable_bytes() const override {
        return std::min(quic_->max_unreliable_bytes(), web_->max_unreliable_bytes());
    }
    void flush() override {
        quic_->flush();
        web_->flush();
    }
    std::size_t queued_bytes(PeerId peer, Channel channel) const override {
        const Route* route = find(peer);
        return route != nullptr ? route->transport->queued_bytes(route->peer, channel) : 0;
    }
    void close(PeerId peer, std::string_view reason) override {
        if (const Route* route = find(peer)) route->transport->close(route->peer, reason);
    }
    std::string local_address() const override { return quic_->local_address(); }
    void wait(double seconds) override {
        quic_->wait(web_numbers_.empty() ? seconds : std::min(seconds, longest_wait_with_browsers));
    }
    void hold(PeerId peer) override {
        const Route* route = find(peer);
        if (route != nullptr && route->transport == quic_.get()) quic_->hold(route->peer);
    }
    QuicStats stats() const override {
        const QuicStats quic = quic_->stats();
        const WebSocketStats web = web_->stats();
        return {quic.sent_bytes + web.sent_bytes, quic.received_bytes + web.received_bytes};
    }
    std::string identity() const override { return quic_->identity(); }
    std::string remote_address(PeerId peer) const override {
        const Route* route = find(peer);
        if (route == nullptr) return {};
        return route->transport == quic_.get() ? quic_->remote_address(route->peer)
                                               : web_->remote_address(route->peer);
    }

private:
    struct Route {
        Transport* transport;
        PeerId peer;  ///< As that numbers it.
    };
    /// From one transport's numbers to those of this.
    using Numbers = std::unordered_map<std::uint32_t, PeerId>;

    const Route* find(PeerId peer) const {
        const auto found = routes_.find(peer.value);
        return found != routes_.end() ? &found->second : nullptr;
    }

    void collect(Transport& transport, Numbers& numbers, std::vector<Event>& events) {
        for (Event& event : transport.poll()) {
            if (event.kind == Event::Kind::connected) {
                numbers[event.peer.value] = {++last_peer_};
                routes_[last_peer_] = {&transport, event.peer};
            }
            const auto number = numbers.find(event.peer.value);
            if (number == numbers.end()) continue;
            event.peer = number->second;
            if (event.kind == Event::Kind::disconnected) {
                routes_.erase(event.peer.value);
                numbers.erase(number);
            }
            events.push_back(std::move(event));
        }
    }

    std::unique_ptr<QuicTransport> quic_;
    std::unique_ptr<WebSocketTransport> web_;
    Numbers quic_numbers_, web_numbers_;
    std::unordered_map<std::uint32_t, Route> routes_;
    std::uint32_t last_peer_ = 0;
};

}  // namespace

std::unique_ptr<QuicTransport> combine(std::unique_ptr<QuicTransport> quic,
                                       std::unique_ptr<WebSocketTransport> web) {
    return std::make_unique<CombinedTransport>(std::move(quic), std::move(web));
}

}  // namespace karst::cli
