#include <karst/quic.hpp>

#include <algorithm>
#include <sstream>

#include "address_queue.hpp"
#include "connection.hpp"

namespace karst {
namespace quic {
namespace {

constexpr double max_lag = 5;

Error out_of_range(std::string_view field, double value, std::string_view range) {
    std::ostringstream text;
    text << "QuicDef." << field << " is " << value << "; it must be " << range;
    return {ErrorCode::invalid_argument, text.str()};
}

Result<> check(const QuicDef& def) {
    if (!(def.lag >= 0 && def.lag <= max_lag)) return out_of_range("lag", def.lag, "from 0 to 5 s");
    if (!(def.loss >= 0 && def.loss < 1))
        return out_of_range("loss", def.loss, "from 0 to below 1");
    if (def.max_peers < 1) return out_of_range("max_peers", def.max_peers, "at least 1");
    return {};
}

/// How long a client waits for the first word from a server. Silence means little on a link that
/// was asked to lose datagrams.
Time patience(const QuicDef& def) { return from_seconds((def.loss > 0 ? 20 : 10) + 2 * def.lag); }

/// Hands each datagram of one socket to its connection, or to Admission.
class Switchboard final : public QuicTransport {
public:
    Switchboard(const QuicDef& def, OwnKey key, UdpSocket socket)
        : endpoint_{.key = std::move(key),
                    .link = Link(std::move(socket), from_seconds(def.lag), def.loss),
                    .known_servers = def.known_servers} {}

    ~Switchboard() override {
        for (const auto& [peer, connection] : connections_) {
            connection->close(admission_ ? "the server has stopped" : "the player has left");
        }
    }

    void admit(int max_peers) { admission_.emplace(max_peers); }

    /// The socket is that of the queue's current address.
    Result<> dial(const QuicDef& def, AddressQueue addresses) {
        dialling_ = {def, std::move(addresses), next_peer()};
        return dial();
    }

    std::vector<Event> poll() override {
        load_.reset();
        resets_left_ = 256;
        for (const Datagram& datagram : endpoint_.link.exchange()) deliver(datagram);
        bool refused = endpoint_.link.take_refusal() && !admission_;
        if (dialling_ && try_next_address(refused)) refused = false;
        const Time time = now();
        for (const auto& [peer, connection] : connections_) {
            if (refused) connection->refused();
            connection->run_timers(time);
        }
        endpoint_.link.flush();
        std::erase_if(connections_, [](const auto& entry) { return entry.second->is_spent(); });
        return std::exchange(endpoint_.events, {});
    }

    void send(PeerId peer, Channel channel, ByteView message) override {
        Connection* connection = find(peer);
        if (connection == nullptr) return;
        connection->queue(channel, message);
        // It has closed for that message, and says why at once.
        if (!connection->is_open()) endpoint_.link.flush();
    }

    std::size_t max_unreliable_bytes() const override { return Connection::max_datagram_bytes; }

    void flush() override {
        std::ranges::sort(held_);
        for (const auto& [peer, connection] : connections_) {
            if (!std::ranges::binary_search(held_, PeerId{peer})) connection->transmit();
        }
        held_.clear();
        endpoint_.link.flush();
    }

    void hold(PeerId peer) override { held_.push_back(peer); }

    std::size_t queued_bytes(PeerId peer, Channel channel) const override {
        const Connection* connection = find(peer);
        return connection != nullptr ? connection->queued_bytes(channel) : 0;
    }

    void close(PeerId peer, std::string_view reason) override {
        if (Connection* connection = find(peer)) connection->close(reason);
        endpoint_.link.flush();
    }

    std::string local_address() const override { return to_text(endpoint_.link.local()); }

    void wait(double seconds) override {
        if (!(seconds > 0) || !endpoint_.events.empty()) return;
        constexpr double day = 86400;  // Keeps infinity, too, inside the range of the clock.
        Time deadline = now() + from_seconds(std::min(seconds, day));
        for (const auto& [peer, connection] : connections_) {
            deadline = std::min(deadline, connection->next_timer());
        }
        endpoint_.link.wait_until(std::min(deadline, dialling_ ? dialling_->hurry_at : never));
    }

    QuicStats stats() const override { return endpoint_.link.stats(); }

    std::string identity() const override { return endpoint_.key.identity; }

    std::string remote_address(PeerId peer) const override {
        const Connection* connection = find(peer);
        return connection != nullptr ? connection->name() : std::string();
    }

private:
    /// A client's, until a server has answered.
    struct Dialling {
        QuicDef def;
        AddressQueue addresses;
        PeerId peer;
        Time hurry_at = never;  ///< When the next address gets its turn.
    };

    PeerId next_peer() { return {++last_peer_}; }

    Result<> dial() {
        const auto& [def, addresses, peer, hurry_at] = *dialling_;
        auto connection =
            Connection::dial(endpoint_, peer, endpoint_.link.remote(), def.address, patience(def));
        if (!connection) return connection.error();
        connections_[peer.value] = *std::move(connection);
        dialling_->hurry_at =
            addresses.is_hurried() ? now() + from_seconds(1 + 2 * def.lag) : never;
        flush();
        return {};
    }

    /// Says whether it has given this address up for another.
    bool try_next_address(bool is_refused) {
        const Connection* connection = find(dialling_->peer);
        if (endpoint_.link.stats().received_bytes > 0 || dialling_->addresses.empty() ||
            connection == nullptr || !connection->is_handshaking()) {
            dialling_.reset();
            return false;
        }
        if (!is_refused && now() < dialling_->hurry_at) return false;
        if (!is_refused) dialling_->addresses.note_silence();
        Result<UdpSocket> socket = dialling_->addresses.open_next();
        if (!socket) return false;
        endpoint_.link.replace(*std::move(socket));
        return dial().ok();
    }

    Connection* find(PeerId peer) const {
        const auto found = connections_.find(peer.value);
        return found != connections_.end() ? found->second.get() : nullptr;
    }

    void deliver(const Datagram& datagram) {
        ngtcp2_version_cid ids;
        // ngtcp2 aborts on an empty datagram.
        if (datagram.bytes.empty() ||
            ngtcp2_pkt_decode_version_cid(&ids, datagram.bytes.data(), datagram.bytes.size(),
                                          id_bytes) != 0) {
            return;
        }
        const auto known = endpoint_.by_id.find(text_of(ids.dcid, ids.dcidlen));
        if (known != endpoint_.by_id.end()) {
            known->second->receive(datagram);
        } else if (!admission_) {
            // A reset has a random id.
            for (const auto& [peer, connection] : connections_) connection->receive(datagram);
        } else if ((datagram.bytes[0] & 0x80) == 0) {
            reset(datagram, ids);
        } else {
            greet(datagram);
        }
    }

    /// Tells a client of the server that ran here before, which would else wait for its timeout.
    void reset(const Datagram& datagram, const ngtcp2_version_cid& ids) {
        // Shorter than what it answers, so that it amplifies nothing and two servers fall silent.
        constexpr std::size_t overhead = NGTCP2_STATELESS_RESET_TOKENLEN + 1;
        if (datagram.bytes.size() < overhead + 1 + id_bytes || resets_left_-- <= 0) return;
        ngtcp2_cid id;
        ngtcp2_cid_init(&id, ids.dcid, ids.dcidlen);
        std::array<std::uint8_t, NGTCP2_STATELESS_RESET_TOKENLEN> token;
        endpoint_.write_reset_token(id, token.data());
        std::array<std::uint8_t, 25> noise;
        fill_random(noise.data(), noise.size());
        Packet packet;
        const ngtcp2_ssize size = ngtcp2_pkt_write_stateless_reset(
            packet.data(), packet.size(), token.data(), noise.data(),
            std::min(noise.size(), datagram.bytes.size() - overhead));
        if (size > 0) endpoint_.link.send(datagram.route, Octets(packet).first(size));
    }

    void greet(const Datagram& datagram) {
        if (!load_) load_ = count_load();
        const auto applicant = admission_->consider(datagram, *load_, endpoint_.link);
        if (!applicant) return;
        const PeerId peer = next_peer();
        auto connection = Connection::accept(endpoint_, peer, datagram.route, *applicant);
        if (!connection) return;
        (*connection)->receive(datagram);
        if (!(*connection)->is_handshaking()) return;
        ++load_->peers;
        ++load_->handshakes;
        connections_.emplace(peer.value, *std::move(connection));
    }

    Admission::Load count_load() const {
        Admission::Load load;
        for (const auto& [peer, connection] : connections_) {
            if (connection->is_handshaking()) ++load.handshakes;
            if (connection->is_handshaking() || connection->is_open()) ++load.peers;
        }
        return load;
    }

    Endpoint endpoint_;
    std::unordered_map<std::uint32_t, std::unique_ptr<Connection>> connections_;
    std::vector<PeerId> held_;
    std::optional<Dialling> dialling_;
    std::optional<Admission> admission_;   // Only a server has one.
    std::optional<Admission::Load> load_;  // Counted once in a poll, however many strangers call.
    int resets_left_ = 0;                  // In this poll.
    std::uint32_t last_peer_ = 0;
};

Error failure(const QuicDef& def, bool is_server, const Error& cause) {
    return {cause.code, (is_server ? "cannot listen on " : "cannot connect to ") + def.address +
                            ": " + cause.message};
}

Result<std::vector<Address>> addresses_of(const QuicDef& def, bool is_server) {
    if (const auto valid = check(def); !valid) return valid.error();
    const auto name = network::parse_host_port(def.address);
    if (!name) return failure(def, is_server, name.error());
    if (!is_server && name->port == 0) {
        return failure(def, is_server,
                       {ErrorCode::invalid_argument, "a server's port is from 1 to 65535"});
    }
    auto addresses = resolve(*name);
    if (!addresses) return failure(def, is_server, addresses.error());
    return addresses;
}

Result<std::unique_ptr<Switchboard>> open(const QuicDef& def, bool is_server,
                                          Result<UdpSocket> socket) {
    if (!socket) return failure(def, is_server, socket.error());
    auto key = load_identity(def.identity);
    if (!key) return key.error();
    return std::make_unique<Switchboard>(def, *std::move(key), *std::move(socket));
}

}  // namespace

Result<std::unique_ptr<QuicTransport>> connect(const QuicDef& def, AddressQueue addresses) {
    auto transport = open(def, false, addresses.open_next());
    if (!transport) return transport.error();
    if (const auto dialled = (*transport)->dial(def, std::move(addresses)); !dialled)
        return failure(def, false, dialled.error());
    return {*std::move(transport)};
}

}  // namespace quic

Result<std::unique_ptr<QuicTransport>> QuicTransport::listen(const QuicDef& def) {
    const auto addresses = quic::addresses_of(def, true);
    if (!addresses) return addresses.error();
    auto transport = quic::open(def, true, quic::UdpSocket::bind(addresses->front()));
    if (!transport) return transport.error();
    (*transport)->admit(def.max_peers);
    return {*std::move(transport)};
}

Result<std::unique_ptr<QuicTransport>> QuicTransport::connect(const QuicDef& def) {
    const auto addresses = quic::addresses_of(def, false);
    if (!addresses) return addresses.error();
    return quic::connect(def, quic::AddressQueue(*addresses));
}

}  // namespace karst
