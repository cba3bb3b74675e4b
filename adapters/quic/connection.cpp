#include "connection.hpp"
#include "known_servers.hpp"

#include <algorithm>
#include <bit>

namespace karst::quic {
namespace {

using Kind = Transport::Event::Kind;

constexpr std::size_t max_queued_bytes = 64 << 20;
constexpr std::size_t max_queued_datagrams = 32;
constexpr std::size_t max_reason_bytes = 900;  // It has to fit in one packet.
// Nothing confirms a farewell, and its sender may be about to exit.
constexpr int farewell_copies = 4;
// Longer than the keep-alive interval, so that a peer that missed every copy asks and is told.
constexpr Time linger = 8 * second;

std::string_view shortened(std::string_view reason) {
    if (reason.size() <= max_reason_bytes) return reason;
    std::size_t size = max_reason_bytes;
    while (size > 0 && (reason[size] & 0xc0) == 0x80) --size;  // Not inside a UTF-8 character.
    return reason.substr(0, size);
}

std::string reason_from_peer(const CloseError& error) {
    std::string reason = text_of(error.reason, error.reasonlen);
    // It ends up in logs and on terminals, which a peer must not steer.
    std::ranges::replace_if(reason, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
    if (!reason.empty()) return reason;
    if (error.error_code == 0) return "the other side closed the connection";
    return "the other side gave up with QUIC error " + std::to_string(error.error_code);
}

}  // namespace

Time Connection::next_timer() const {
    if (state_ == State::ended) return deadline_;
    return std::min(deadline_, idle_until_ ? *idle_until_ : ngtcp2_conn_get_expiry(conn_.get()));
}

std::size_t Connection::queued_bytes(Channel channel) const {
    return is_open() && channel != Channel::unreliable
               ? streams_[static_cast<std::size_t>(channel)].outbox.unconfirmed()
               : 0;
}

void Connection::receive(const Datagram& datagram) {
    if (state_ == State::ended) {
        // Ever more rarely, or two sides that closed at once would answer each other without end.
        if (farewell_ && std::has_single_bit(++strays_))
            endpoint_.link.send(farewell_->route, farewell_->bytes);
        return;
    }
    deadline_ = refused_since_ = never;
    idle_until_.reset();
    const ngtcp2_path path = view_of(datagram.route);
    const int status = ngtcp2_conn_read_pkt(conn_.get(), &path, nullptr, datagram.bytes.data(),
                                            datagram.bytes.size(), now());
    if (status != 0) fail(status);
}

void Connection::run_timers(Time time) {
    if (state_ == State::ended || time < next_timer()) return;
    idle_until_.reset();
    if (time >= deadline_) {
        end("no answer; check the address, and that a firewall lets UDP through");
    } else if (const int status = ngtcp2_conn_handle_expiry(conn_.get(), time)) {
        fail(status);
    }
}

void Connection::queue(Channel channel, ByteView message) {
    if (!is_open()) return;
    idle_until_.reset();
    if (channel == Channel::unreliable) {
        if (message.empty() || message.size() > max_datagram_bytes) return;
        if (datagrams_.size() == max_queued_datagrams) datagrams_.pop_front();
        datagrams_.emplace_back(message.begin(), message.end());
        return;
    }
    Outbox& outbox = streams_[static_cast<std::size_t>(channel)].outbox;
    // Dropping only the message would break the promise that all arrive.
    if (const auto fits = check_message_size(message.size()); !fits) {
        close(fits.error().message);
    } else if (outbox.unconfirmed() + message.size() > max_queued_bytes) {
        close("the receiver is more than " + std::to_string(max_queued_bytes >> 20) +
              " MiB behind");
    } else {
        outbox.push(message);
    }
}

void Connection::transmit() {
    if (state_ == State::ended || idle_until_) return;
    const Time time = now();
    Packet packet;
    ngtcp2_path_storage path;
    ngtcp2_path_storage_zero(&path);
    std::size_t channel = 0;
    while (true) {
        while (channel < channel_count && streams_[channel].outbox.unsent().empty()) ++channel;
        Stream* stream = channel < channel_count ? &streams_[channel] : nullptr;
        const bool is_datagrams_turn = channel > 0 && !datagrams_.empty();
        const ngtcp2_ssize size = is_datagrams_turn ? write_datagram(path.path, packet, time)
                                                    : write_stream(stream, path.path, packet, time);

        if (size == 0) break;
        if (size > 0) {
            endpoint_.link.send(route_of(path.path), Octets(packet).first(size));
        } else if (size == NGTCP2_ERR_STREAM_DATA_BLOCKED) {
            ++channel;
        } else if (size != NGTCP2_ERR_WRITE_MORE) {
            return fail(static_cast<int>(size));
        }
    }
    ngtcp2_conn_update_pkt_tx_time(conn_.get(), time);
    const auto is_sent = [](const Stream& stream) { return stream.outbox.unsent().empty(); };
    if (is_open() && datagrams_.empty() && std::ranges::all_of(streams_, is_sent))
        idle_until_ = ngtcp2_conn_get_expiry(conn_.get());
}

ngtcp2_ssize Connection::write_stream(Stream* stream, ngtcp2_path& path, Packet& packet,
                                      Time time) {
    const ByteView bytes = stream != nullptr ? stream->outbox.unsent() : ByteView();
    ngtcp2_ssize taken = 0;
    const ngtcp2_ssize size = ngtcp2_conn_write_stream(
        conn_.get(), &path, nullptr, packet.data(), packet.size(), &taken,
        NGTCP2_WRITE_STREAM_FLAG_MORE, stream != nullptr ? stream->id : -1,
        reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size(), time);
    if (stream != nullptr && taken > 0) stream->outbox.mark_sent(taken);
    return size;
}

ngtcp2_ssize Connection::write_datagram(ngtcp2_path& path, Packet& packet, Time time) {
    const ngtcp2_vec bytes{reinterpret_cast<std::uint8_t*>(datagrams_.front().data()),
                           datagrams_.front().size()};
    int taken = 0;
    const ngtcp2_ssize size =
        ngtcp2_conn_writev_datagram(conn_.get(), &path, nullptr, packet.data(), packet.size(),
                                    &taken, NGTCP2_WRITE_DATAGRAM_FLAG_MORE, 0, &bytes, 1, time);
    if (taken != 0) datagrams_.pop_front();
    return size;
}

void Connection::close(std::string_view reason) {
    transmit();
    if (state_ == State::ended) return;
    const std::string_view sent = shortened(reason);
    CloseError error = {};
    set_application_error(&error, 0, octets_of(sent), sent.size());
    send_farewell(error);
    end(std::string(reason));
}

void Connection::refused() {
    if (state_ == State::ended) return;
    if (!is_open()) return end("no server listens there");
    constexpr Time longest_refusal = 2 * second;
    refused_since_ = std::min(refused_since_, now());
    if (now() - refused_since_ >= longest_refusal) end("the server at " + name_ + " is gone");
}

bool Connection::on_established() {
    if (is_open()) return true;
    const auto identity = peer_identity(tls_);
    const auto open = [&](Stream& stream) {
        return ngtcp2_conn_open_uni_stream(conn_.get(), &stream.id, &stream) == 0;
    };
    if (!identity || !std::ranges::all_of(streams_, open)) {
        fault_ = "the two sides do not both speak Karst's protocol";
        return false;
    }
    if (!is_server_ && !endpoint_.known_servers.empty()) {
        if (const Result<> pinned = check_pin(endpoint_.known_servers, name_, *identity); !pinned) {
            fault_ = pinned.error().message;
            is_fault_private_ = true;
            return false;
        }
    }
    state_ = State::open;
    endpoint_.events.push_back({.kind = Kind::connected, .peer = peer_, .text = *identity});
    return true;
}

bool Connection::on_stream_data(std::int64_t stream_id, ByteView bytes) {
    // The server's first message may overtake its confirmation, and says as much.
    if (!on_established()) return false;
    // The low two bits give a stream's kind, and ngtcp2 holds the peer to channel_count streams.
    const auto channel = static_cast<std::size_t>(stream_id >> 2);
    assert(channel < channel_count);
    auto messages = streams_[channel].inbox.feed(bytes);
    if (!messages) {
        fault_ = messages.error().message;
        return false;
    }
    for (Bytes& message : *messages) {
        endpoint_.events.push_back(
            {.peer = peer_, .channel = static_cast<Channel>(channel), .bytes = std::move(message)});
    }
    ngtcp2_conn_extend_max_offset(conn_.get(), bytes.size());
    return ngtcp2_conn_extend_max_stream_offset(conn_.get(), stream_id, bytes.size()) == 0;
}

void Connection::fail(int status) {
    switch (status) {
        case NGTCP2_ERR_DRAINING: return end(reason_from_peer(peer_close_error(conn_.get())));
        case NGTCP2_ERR_IDLE_CLOSE:
            return end("no answer from " + name_ + " for " + std::to_string(idle_timeout / second) +
                       " s");
        case NGTCP2_ERR_HANDSHAKE_TIMEOUT: return end("the handshake took too long");
        case NGTCP2_ERR_RETRY:
        case NGTCP2_ERR_DROP_CONN: return end("the handshake was not understood");
        default: break;
    }
    const std::string reason =
        fault_.empty() ? "QUIC failed with " + std::string(ngtcp2_strerror(status)) : fault_;
    CloseError error = {};
    set_library_error(&error, status, octets_of(reason), is_fault_private_ ? 0 : reason.size());
    send_farewell(error);
    end(reason);
}

void Connection::send_farewell(const CloseError& error) {
    Packet packet;
    ngtcp2_path_storage path;
    ngtcp2_path_storage_zero(&path);
    const ngtcp2_ssize size = ngtcp2_conn_write_connection_close(
        conn_.get(), &path.path, nullptr, packet.data(), packet.size(), &error, now());
    if (size <= 0) return;
    const Datagram farewell{route_of(path.path), {packet.begin(), packet.begin() + size}};
    endpoint_.link.send(farewell.route, farewell.bytes);
    // A client in its handshake may be a forged address, which must not be sent more than it sent.
    if (is_server_ && is_handshaking()) return;
    for (int i = 1; i < farewell_copies; ++i) endpoint_.link.send(farewell.route, farewell.bytes);
    farewell_ = farewell;
}

void Connection::end(const std::string& reason) {
    // A server's host has never heard of a client that did not finish its handshake.
    if (is_open() || !is_server_) {
        std::string text = is_open() ? reason : "cannot connect to " + name_ + ": " + reason;
        endpoint_.events.push_back(
            {.kind = Kind::disconnected, .peer = peer_, .text = std::move(text)});
    }
    state_ = State::ended;
    deadline_ = farewell_ ? now() + linger : 0;
    conn_.reset();
    tls_.reset();
    streams_ = {};
}

}  // namespace karst::quic
