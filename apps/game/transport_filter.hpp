#pragma once

#include <utility>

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
    void flush() override {
        if (!std::exchange(skips_flush_, false)) quic_->flush();
    }
    /// So that what two updates send goes in one packet.
    void skip_next_flush() { skips_flush_ = true; }
    std::size_t queued_bytes(PeerId peer, Channel channel) const override {
        return quic_->queued_bytes(peer, channel);
    }
    void close(PeerId peer, std::string_view reason) override { quic_->close(peer, reason); }

private:
    std::unique_ptr<QuicTransport> quic_;
    bool skips_flush_ = false;
};

}  // namespace karst::game
