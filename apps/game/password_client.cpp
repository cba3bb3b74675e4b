#include "game/password_client.hpp"

namespace karst::game {

Result<std::unique_ptr<PasswordClient>> PasswordClient::connect(const QuicDef& def,
                                                                std::string password) {
    Result<std::unique_ptr<QuicTransport>> quic = QuicTransport::connect(def);
    if (!quic) return quic.error();
    return std::make_unique<PasswordClient>(*std::move(quic), std::move(password));
}

std::vector<Transport::Event> PasswordClient::poll() {
    std::vector<Event> passed;
    for (Event& event : quic().poll()) {
        if (event.kind == Event::Kind::connected) server_identity_ = event.text;
        if (event.kind == Event::Kind::message && (!refusal_.empty() || take(event))) continue;
        // Whatever the server says, so that it cannot have the client come back for another guess.
        if (event.kind == Event::Kind::disconnected && !refusal_.empty()) event.text = refusal_;
        passed.push_back(std::move(event));
    }
    return passed;
}

bool PasswordClient::take(const Event& event) {
    if (is_done_ || event.channel != Channel::live) return false;
    const std::optional<ByteView> content =
        content_of(exchange_ ? PasswordStep::answer : PasswordStep::ask, event.bytes);
    if (content) exchange_ ? confirm(event.peer, *content) : offer(event.peer, *content);
    return content.has_value();
}

void PasswordClient::offer(PeerId server, ByteView nonce) {
    if (password_.empty()) return give_up(server, "the server needs a password");
    exchange_.emplace(password_, quic().identity(), server_identity_, nonce);
    send(server, Channel::live, password_message(PasswordStep::offer, exchange_->share()));
}

void PasswordClient::confirm(PeerId server, ByteView answer) {
    is_done_ = true;
    if (!exchange_->accept_answer(answer)) return give_up(server, "the password is wrong");
    const Bytes proof = exchange_->proof_of(PasswordExchange::Side::client);
    send(server, Channel::live, password_message(PasswordStep::confirm, proof));
}

void PasswordClient::give_up(PeerId server, std::string_view reason) {
    refusal_ = std::string(refusal_mark).append(reason);
    close(server, refusal_);
}

}  // namespace karst::game
