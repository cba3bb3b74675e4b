#include "connection.hpp"

// How a connection is made: its settings, its ids, and the wiring of ngtcp2's callbacks.
namespace karst::quic {
namespace {

// A host that runs once a frame finds a whole window waiting in its socket, and this is what fits
// in the largest receive buffer that Linux grants by default.
constexpr std::uint64_t stream_window = 192 << 10;
constexpr Time keep_alive_interval = 5 * second;

ngtcp2_settings settings() {
    ngtcp2_settings settings;
    ngtcp2_settings_default(&settings);
    settings.initial_ts = now();
    settings.cc_algo = bbr;  // Cubic takes every loss for congestion, and crawls on poor links.
    settings.initial_rtt = 50 * millisecond;
    settings.handshake_timeout = 60 * second;  // At 25% loss, some take longer than 10 s.
    settings.ack_thresh = 1;  // A delayed acknowledgement would wait for the host's next frame.
    settings.max_tx_udp_payload_size = sizeof(Packet);
    settings.no_pmtud = 1;
    return settings;
}

ngtcp2_transport_params transport_params() {
    ngtcp2_transport_params params;
    ngtcp2_transport_params_default(&params);
    params.initial_max_streams_uni = Connection::channel_count;
    params.initial_max_stream_data_uni = stream_window;
    // Twice the streams' sum, as it is renewed only when half used: no channel waits for another.
    params.initial_max_data = 2 * Connection::channel_count * stream_window;
    params.max_datagram_frame_size = sizeof(Packet);
    params.max_idle_timeout = Connection::idle_timeout;
    return params;
}

ngtcp2_callbacks crypto_callbacks() {
    ngtcp2_callbacks calls = {};
    calls.client_initial = &ngtcp2_crypto_client_initial_cb;
    calls.recv_client_initial = &ngtcp2_crypto_recv_client_initial_cb;
    calls.recv_crypto_data = &ngtcp2_crypto_recv_crypto_data_cb;
    calls.recv_retry = &ngtcp2_crypto_recv_retry_cb;
    calls.encrypt = &ngtcp2_crypto_encrypt_cb;
    calls.decrypt = &ngtcp2_crypto_decrypt_cb;
    calls.hp_mask = &ngtcp2_crypto_hp_mask_cb;
    calls.update_key = &ngtcp2_crypto_update_key_cb;
    calls.delete_crypto_aead_ctx = &ngtcp2_crypto_delete_crypto_aead_ctx_cb;
    calls.delete_crypto_cipher_ctx = &ngtcp2_crypto_delete_crypto_cipher_ctx_cb;
    calls.get_path_challenge_data = &ngtcp2_crypto_get_path_challenge_data_cb;
    calls.version_negotiation = &ngtcp2_crypto_version_negotiation_cb;
    calls.rand = [](std::uint8_t* bytes, std::size_t size, const ngtcp2_rand_ctx*) {
        fill_random(bytes, size);
    };
    return calls;
}

Connection& self(void* user_data) { return *static_cast<Connection*>(user_data); }

int status_of(bool succeeded) { return succeeded ? 0 : NGTCP2_ERR_CALLBACK_FAILURE; }

}  // namespace

ngtcp2_callbacks Connection::callbacks() {
    ngtcp2_callbacks calls = crypto_callbacks();
    // A client's handshake is complete before the server has judged its key, so it waits for the
    // server to confirm.
    calls.handshake_completed = [](ngtcp2_conn*, void* user) {
        return status_of(!self(user).is_server_ || self(user).on_established());
    };
    calls.handshake_confirmed = [](ngtcp2_conn*, void* user) {
        return status_of(self(user).on_established());
    };
    calls.recv_stream_data = [](ngtcp2_conn*, std::uint32_t, std::int64_t stream_id, std::uint64_t,
                                const std::uint8_t* data, std::size_t size, void* user, void*) {
        return status_of(self(user).on_stream_data(stream_id, std::as_bytes(Octets(data, size))));
    };
    calls.recv_datagram = [](ngtcp2_conn*, std::uint32_t, const std::uint8_t* data,
                             std::size_t size, void* user) {
        const ByteView bytes = std::as_bytes(Octets(data, size));
        if (self(user).is_open() && size > 0)
            self(user).endpoint_.events.push_back({.peer = self(user).peer_,
                                                   .channel = Channel::unreliable,
                                                   .bytes = {bytes.begin(), bytes.end()}});
        return 0;
    };
    calls.acked_stream_data_offset = [](ngtcp2_conn*, std::int64_t, std::uint64_t,
                                        std::uint64_t size, void*, void* stream) {
        static_cast<Stream*>(stream)->outbox.mark_confirmed(size);
        return 0;
    };
    calls.get_new_connection_id = [](ngtcp2_conn*, ngtcp2_cid* id, std::uint8_t* reset_token,
                                     std::size_t, void* user) {
        *id = random_id();
        self(user).endpoint_.write_reset_token(*id, reset_token);
        return status_of(self(user).add_id(*id));
    };
    calls.remove_connection_id = [](ngtcp2_conn*, const ngtcp2_cid* id, void* user) {
        self(user).remove_id(*id);
        return 0;
    };
    return calls;
}

Connection::Connection(Endpoint& endpoint, PeerId peer, bool is_server, std::string name)
    : endpoint_(endpoint), peer_(peer), is_server_(is_server), name_(std::move(name)) {}

Connection::~Connection() {
    for (const std::string& id : ids_) endpoint_.by_id.erase(id);
}

Result<std::unique_ptr<Connection>> Connection::dial(Endpoint& endpoint, PeerId peer,
                                                     const Address& server, std::string name,
                                                     Time patience) {
    auto connection = std::make_unique<Connection>(endpoint, peer, false, std::move(name));
    connection->deadline_ = now() + patience;
    const Route route{endpoint.link.local(), server};
    const ngtcp2_path path = view_of(route);
    const ngtcp2_cid own_id = random_id(), server_id = random_id();
    const ngtcp2_callbacks calls = callbacks();
    const ngtcp2_settings options = settings();
    const ngtcp2_transport_params params = transport_params();

    ngtcp2_conn* conn = nullptr;
    const int status =
        ngtcp2_conn_client_new(&conn, &server_id, &own_id, &path, NGTCP2_PROTO_VER_V1, &calls,
                               &options, &params, nullptr, connection.get());
    if (status != 0) return Error{ErrorCode::io, ngtcp2_strerror(status)};
    if (const auto started = connection->start(conn, own_id); !started) return started.error();
    return connection;
}

Result<std::unique_ptr<Connection>> Connection::accept(Endpoint& endpoint, PeerId peer,
                                                       const Route& route,
                                                       const PendingClient& applicant) {
    auto connection = std::make_unique<Connection>(endpoint, peer, true, to_text(route.remote));
    const ngtcp2_pkt_hd& header = applicant.header;
    const ngtcp2_path path = view_of(route);
    const ngtcp2_cid own_id = random_id();
    const ngtcp2_callbacks calls = callbacks();
    ngtcp2_settings options = settings();
    ngtcp2_transport_params params = transport_params();
    params.max_ack_delay = 100 * millisecond;  // See QuicTransport::hold.
    set_original_id(params, applicant.id_before_retry.value_or(header.dcid));
    endpoint.write_reset_token(own_id, params.stateless_reset_token);
    params.stateless_reset_token_present = 1;
    if (applicant.id_before_retry) {
        set_retry_token(options, header);
        params.retry_scid = header.dcid;
        params.retry_scid_present = 1;
    }

    ngtcp2_conn* conn = nullptr;
    const int status = ngtcp2_conn_server_new(&conn, &header.scid, &own_id, &path, header.version,
                                              &calls, &options, &params, nullptr, connection.get());
    if (status != 0) return Error{ErrorCode::io, ngtcp2_strerror(status)};
    if (const auto started = connection->start(conn, own_id); !started) return started.error();
    connection->add_id(header.dcid);  // The client uses this one until it hears from the server.
    return connection;
}

Result<> Connection::start(ngtcp2_conn* conn, const ngtcp2_cid& own_id) {
    conn_.reset(conn);
    tls_ref_.user_data = conn;
    tls_ref_.get_conn = [](ngtcp2_crypto_conn_ref* ref) {
        return static_cast<ngtcp2_conn*>(ref->user_data);
    };
    auto tls = start_tls(is_server_, endpoint_.key.credentials, tls_ref_);
    if (!tls) return tls.error();
    tls_ = *std::move(tls);
    ngtcp2_conn_set_tls_native_handle(conn, tls_.get());
    ngtcp2_conn_set_keep_alive_timeout(conn, keep_alive_interval);
    add_id(own_id);
    return {};
}

bool Connection::add_id(const ngtcp2_cid& id) {
    const std::string key = text_of(id.data, id.datalen);
    return endpoint_.by_id.emplace(key, this).second && ids_.insert(key).second;
}

void Connection::remove_id(const ngtcp2_cid& id) {
    const std::string key = text_of(id.data, id.datalen);
    if (ids_.erase(key) != 0) endpoint_.by_id.erase(key);
}

}  // namespace karst::quic
