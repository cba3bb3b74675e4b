#pragma once

#include "game/password_exchange.hpp"
#include "game/transport_filter.hpp"

namespace karst::game {

/// A client's connection. It sends nothing about its password unless the server asks for one.
class PasswordClient final : public TransportFilter {
public:
    static Result<std::unique_ptr<PasswordClient>> connect(const QuicDef& def,
                                                           std::string password);
    PasswordClient(std::unique_ptr<QuicTransport> quic, std::string password)
        : TransportFilter(std::move(quic)), password_(std::move(password)) {}

    std::vector<Event> poll() override;

private:
    /// False if the message is not of the exchange.
    bool take(const Event& event);
    void offer(PeerId server, ByteView nonce);
    void confirm(PeerId server, ByteView answer);
    void give_up(PeerId server, std::string_view reason);

    std::string password_, server_identity_;
    std::optional<PasswordExchange> exchange_;
    bool is_done_ = false;  ///< A server gets one exchange, since each lets it test a guess.
    std::string refusal_;
};

}  // namespace karst::game
