#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>

#include <karst/websocket.hpp>

#include "send_queue.hpp"

namespace karst::websocket {

/// All that the game's thread and the sockets' thread share. Any thread may make any call.
class PeerTable {
public:
    static constexpr std::size_t max_queued_bytes = 64 << 20;
    /// Of what has been received and not polled.
    static constexpr std::size_t max_held_of_peer = 4 << 20, max_held_of_all = 256 << 20;
    static constexpr std::size_t max_reason_bytes = 900;

    /// Tells a connection that there is a frame to write or, with a reason, that it is to close.
    /// It is called with the table locked.
    using Notify = std::function<void(std::optional<std::string> reason)>;

    explicit PeerTable(int max_peers) : max_peers_(static_cast<std::size_t>(max_peers)) {}

    // For the connections.
    /// None if the table is full.
    std::optional<PeerId> add(std::string identity, std::string address, Notify notify);
    void receive(PeerId id, ByteView frame);
    std::optional<Bytes> next_frame(PeerId id);

    // As those of WebSocketTransport.
    std::vector<Transport::Event> poll();
    void send(PeerId id, Channel channel, ByteView message);
    void flush();
    std::size_t queued_bytes(PeerId id, Channel channel) const;
    void close(PeerId id, std::string_view reason);
    void wait(double seconds);
    WebSocketStats stats() const;
    std::string remote_address(PeerId id) const;

private:
    struct Peer {
        std::string address;
        Notify notify;
        SendQueue queue;
        bool has_news = false;
        std::size_t held_bytes = 0;
    };

    void hold_message(PeerId id, Peer& peer, Channel channel, ByteView message);
    void remove(PeerId id, std::string_view reason);
    void report(Transport::Event event);

    std::size_t max_peers_;
    mutable std::mutex mutex_;
    std::condition_variable has_events_;
    std::map<PeerId, Peer> peers_;
    std::vector<Transport::Event> events_;
    std::size_t held_bytes_ = 0;
    WebSocketStats stats_;
    std::uint32_t last_peer_ = 0;
};

}  // namespace karst::websocket
