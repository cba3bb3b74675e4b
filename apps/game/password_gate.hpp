#pragma once

#include <map>
#include <set>

#include "game/guess_limiter.hpp"
#include "game/hosted_world.hpp"
#include "game/known_players.hpp"
#include "game/password_exchange.hpp"
#include "game/stopwatch.hpp"
#include "game/transport_filter.hpp"

namespace karst::game {

/// A server's transport, which shows it a client only once that has proved the password. The
/// answer that tells a client whether it is right waits for its turn, and holds nothing else up.
class PasswordGate final : public TransportFilter {
public:
    /// Clients that have yet to prove it. Past so many, the source that has the most loses one.
    static constexpr std::size_t max_waiting = 128;

    /// With an empty password all pass.
    PasswordGate(std::unique_ptr<QuicTransport> quic, std::string password, Log log)
        : TransportFilter(std::move(quic)), password_(std::move(password)), log_(std::move(log)) {}

    std::vector<Event> poll() override;

    KnownPlayers& known_players() { return known_; }
    /// Whether a client has proved the password since the last call.
    bool take_news() { return std::exchange(has_news_, false); }

private:
    struct Applicant {
        std::string identity, address, source;
        double since = 0;
        Bytes nonce;
        bool is_known = false;
        std::optional<Event> hello;  ///< Karst's own first message.
        std::optional<Bytes> offer;  ///< Their share, or what they have told.
        bool has_told = false;
        std::optional<PasswordExchange> exchange;  ///< Once they are answered.
    };

    void ask(const Event& connected);
    void make_room();
    /// Adds to `passed` what the server is to see.
    void receive(Applicant& applicant, Event event, std::vector<Event>& passed);
    void answer_those_due(std::vector<Event>& passed);
    void answer(PeerId peer, Applicant& applicant);
    void admit(PeerId peer, Applicant& applicant, std::vector<Event>& passed);
    void turn_away(PeerId peer, std::string_view reason);
    void forget(PeerId peer, std::string_view reason);

    std::string password_;
    Log log_;
    Stopwatch clock_;
    double time_ = 0;
    GuessLimiter limiter_;
    KnownPlayers known_;
    bool has_news_ = false;
    std::map<PeerId, Applicant> waiting_;  ///< In order of arrival.
    std::set<PeerId> admitted_;
};

}  // namespace karst::game
