#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <karst/ids.hpp>
#include <karst/storage.hpp>

namespace karst {

/// The three streams of a connection. A delay on one must not hold up another.
enum class Channel {
    live,        ///< Reliable and in order: edits, requests and replies.
    bulk,        ///< Reliable and in order: volumes, assets and streamed chunks.
    unreliable,  ///< A message may be lost, or come twice or out of order.
};

/// How one of the game's own messages travels.
enum class Delivery {
    reliable,    ///< In order with edits and requests; up to 60,000 bytes.
    unreliable,  ///< May be lost; up to Transport::max_unreliable_bytes − 1 bytes.
};

/// Carries whole messages between a server and its clients. On a client the one peer is the server.
class Transport {
public:
    /// Karst sends no message that is empty or longer than this.
    static constexpr std::size_t max_message_bytes = 65536;

    /// Something that `poll` reports about one peer.
    struct Event {
        /// What happened.
        enum class Kind {
            connected,     ///< A new peer is ready for messages.
            message,       ///< A whole message has arrived.
            disconnected,  ///< The connection has ended, or could not be made.
        };

        Kind kind = Kind::message;        ///< Decides which of the other fields are set.
        PeerId peer;                      ///< The connection, as the transport numbers it.
        Channel channel = Channel::live;  ///< For `message`: the channel that it was sent on.
        Bytes bytes;                      ///< For `message`: its content.
        /// For `connected`: the peer's authenticated identity. For `disconnected`: the reason. A
        /// client that never gets through has only a `disconnected` event.
        std::string text;
    };

    virtual ~Transport() = default;

    /// Returns what happened since the last call, in order. It must not block.
    virtual std::vector<Event> poll() = 0;
    /// Queues a message. A message for a peer that is gone is dropped.
    virtual void send(PeerId peer, Channel channel, ByteView message) = 0;
    /// The longest message that fits into one packet; 64 or more.
    virtual std::size_t max_unreliable_bytes() const = 0;

    /// Sends what is queued. Karst calls it at the end of each update.
    virtual void flush() = 0;
    /// The bytes sent on a reliable channel that the peer has not acknowledged. Karst sends less
    /// while this is high.
    virtual std::size_t queued_bytes(PeerId peer, Channel channel) const = 0;
    /// Ends the connection and tells the peer why. Both sides then get `disconnected`.
    virtual void close(PeerId peer, std::string_view reason) = 0;
};

}  // namespace karst
