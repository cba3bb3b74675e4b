#pragma once

#include <array>
#include <memory>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include <deque>
#include <karst/transport.hpp>

#include "admission.hpp"
#include "framing.hpp"
#include "link.hpp"
#include "tls_session.hpp"

namespace karst::quic {

class Connection;

/// What the connections on one socket share. It outlives them.
struct Endpoint {
    OwnKey key;
    Link link;
    std::unordered_map<std::string, Connection*>
        by_id;  ///< Each connection enters and removes its own ids.
    std::vector<Transport::Event> events;
    std::filesystem::path known_servers;

    /// Writes what proves to a peer that this side has lost the connection with that id.
    void write_reset_token(const ngtcp2_cid& id, std::uint8_t* token) const {
        if (ngtcp2_crypto_generate_stateless_reset_token(token, key.secret.data(),
                                                         key.secret.size(), &id) != 0)
            fill_random(token, NGTCP2_STATELESS_RESET_TOKENLEN);
    }
};

/// One peer. Each side opens one one-way stream for each reliable channel, in the order of
/// `Channel`. The unreliable one is QUIC's datagrams.
class Connection {
public:
    static constexpr Time idle_timeout = 30 * second;
    static constexpr std::size_t channel_count = 2;
    static constexpr std::size_t max_datagram_bytes = 1100;

    /// `name` is what messages call the server. It has until `patience` is over to answer at all.
    static Result<std::unique_ptr<Connection>> dial(Endpoint& endpoint, PeerId peer,
                                                    const Address& server, std::string name,
                                                    Time patience);
    static Result<std::unique_ptr<Connection>> accept(Endpoint& endpoint, PeerId peer,
                                                      const Route& route,
                                                      const PendingClient& applicant);
    /// Does nothing until `dial` or `accept` has started it.
    Connection(Endpoint& endpoint, PeerId peer, bool is_server, std::string name);
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;
    ~Connection();

    /// What messages call the peer. On a server that is its address.
    const std::string& name() const { return name_; }
    bool is_handshaking() const { return state_ == State::handshaking; }
    bool is_open() const { return state_ == State::open; }
    /// Whether it has ended, and no longer waits for stray packets.
    bool is_spent() const { return state_ == State::ended && now() >= deadline_; }
    /// When `run_timers` next has work.
    Time next_timer() const;
    std::size_t queued_bytes(Channel channel) const;

    void receive(const Datagram& datagram);
    void run_timers(Time time);
    void queue(Channel channel, ByteView message);
    /// Sends all that flow and congestion control allow, the bulk channel last.
    void transmit();
    /// Tells the peer why.
    void close(std::string_view reason);
    /// The peer's host says that nothing listens on the port. An open connection ends only if that
    /// goes on, since a relay may restart and anyone can forge it.
    void refused();

private:
    enum class State { handshaking, open, ended };
    struct Stream {
        std::int64_t id = -1;  ///< Of the outgoing one.
        Outbox outbox;
        Inbox inbox;
    };

    // In connection_setup.cpp.
    static ngtcp2_callbacks callbacks();
    Result<> start(ngtcp2_conn* conn, const ngtcp2_cid& own_id);
    bool add_id(const ngtcp2_cid& id);
    void remove_id(const ngtcp2_cid& id);

    // These run inside ngtcp2, where the connection cannot be closed; they give false to fail it.
    bool on_established();
    bool on_stream_data(std::int64_t stream_id, ByteView bytes);

    /// These two give what ngtcp2 does.
    ngtcp2_ssize write_stream(Stream* stream, ngtcp2_path& path, Packet& packet, Time time);
    ngtcp2_ssize write_datagram(ngtcp2_path& path, Packet& packet, Time time);

    void fail(int status);
    void send_farewell(const CloseError& error);
    void end(const std::string& reason);

    Endpoint& endpoint_;
    PeerId peer_;
    bool is_server_;
    std::string name_;
    State state_ = State::handshaking;
    Time deadline_ = never;       // For the server's first answer; once ended, for stray packets.
    Time refused_since_ = never;  // With no word from the peer since.
    /// While nothing has happened since it last sent all that it had: when its timers are due.
    std::optional<Time> idle_until_;
    std::string fault_;              // Why a callback failed.
    bool is_fault_private_ = false;  // So the peer is not told.
    std::optional<Datagram> farewell_;
    unsigned strays_ = 0;  // Packets since the end.
    std::set<std::string> ids_;
    std::array<Stream, channel_count> streams_;
    std::deque<Bytes> datagrams_;
    // Last, so that ngtcp2 goes before all that it points to.
    ngtcp2_crypto_conn_ref tls_ref_ = {};
    TlsSession tls_;
    Owned<ngtcp2_conn*, &ngtcp2_conn_del> conn_;
};

}  // namespace karst::quic
