#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <karst/ids.hpp>
#include <karst/storage.hpp>

namespace karst {

/// None waits for another.
enum class Channel {
    live,        ///< Reliable and in order: edits, requests and replies.
    bulk,        ///< Reliable and in order: all that a client needs to catch up.
    unreliable,  ///< A message may be lost, or come twice or out of order.
};

/// How one of the game's own messages travels.
enum class Delivery {
    reliable,    ///< In order with edits and requests, and of up to 60,000 bytes.
    unreliable,  ///< Of one byte less than Transport::max_unreliable_bytes at most.
};

/// Carries whole messages between a server and its clients. On a client the one peer is the server.
class Transport {
public:
    /// Karst sends no message that is empty or longer than this.
    static constexpr std::size_t max_message_bytes = 65536;

    struct Event {
        enum class Kind { connected, message, disconnected };

        Kind kind = Kind::message;
        PeerId peer;
        Channel channel = Channel::live;  ///< Of a message.
        Bytes bytes;                      ///< Of a message.
        /// The peer's identity once connected; the reason once disconnected. A client that never
        /// gets through has only `disconnected`.
        std::string text;
    };

    virtual ~Transport() = default;

    /// What happened since the last call, in order. Never blocks.
    virtual std::vector<Event> poll() = 0;
    /// Queues a message. One for a peer that is gone is dropped.
    virtual void send(PeerId peer, Channel channel, ByteView message) = 0;
    /// The longest message that fits into one packet; 64 or more.
    virtual std::size_t max_unreliable_bytes() const = 0;

    /// Puts what is queued on its way. Karst calls it at the end of each update.
    virtual void flush() = 0;
    /// Bytes sent on a reliable channel that the peer has not confirmed; Karst holds back by it.
    virtual std::size_t queued_bytes(PeerId peer, Channel channel) const = 0;
    /// Ends the connection and tells the peer why. Both sides then get `disconnected`.
    virtual void close(PeerId peer, std::string_view reason) = 0;
};

}  // namespace karst
