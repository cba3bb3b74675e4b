#pragma once

#include <karst/quic.hpp>

namespace karst::game {

/// Begins a reason for closing that will hold for a new connection too.
inline constexpr std::string_view refusal_mark = "refused: ";

/// A transport that differs from the one under it only in what `poll` lets through.
class TransportFilter : public Transport {
public:
    explicit TransportFilter(std::unique_ptr<QuicTransport> quic) : quic_(std::move(quic)) {}

    QuicTransport& quic() const { return *quic_; }

    void send(PeerId peer, Channel channel, ByteView message) override {
        quic_->send(peer, channel, message);
    }
    std::size_t max_unreliable_bytes() const override { return quic_->max_unreliable_bytes(); }
    void flush() override { quic_->flush(); }
    std::size_t queued_bytes(PeerId peer, Channel channel) const override {
        return quic_->queued_bytes(peer, channel);
    }
    void close(PeerId peer, std::string_view reason) override { quic_->close(peer, reason); }

private:
    std::unique_ptr<QuicTransport> quic_;
};

}  // namespace karst::game
