#pragma once

#include <memory>

#include <karst/server.hpp>

#include "net/protocol.hpp"

namespace karst::detail {

/// A message of any size, on its way to one client.
struct LargeMessage {
    std::shared_ptr<const Bytes> bytes;
    std::size_t sent = 0;

    bool is_sent() const { return !bytes || sent == bytes->size(); }
};

/// One of each can be on its way at a time.
enum class LargeMessageSlot : std::uint8_t { volumes, sculpting, water };

/// The server's end of one connection. It keeps the byte rate, and tells the client what order
/// between the two reliable channels matters; MessageReceiver follows that.
class MessageSender {
public:
    /// Counts the messages on the bulk channel, from 1.
    using Mark = std::uint64_t;

    MessageSender(Transport& transport, PeerId peer, const ServerDef& def, ServerStats& stats)
        : transport_(transport),
          peer_(peer),
          rate_(def.bytes_per_second),
          allowance_(std::max(burst(), rate_ * def.join_burst)),
          stats_(stats) {}

    void pass(double seconds);

    /// Whether the rate and the connection leave room to catch up.
    bool has_room();
    /// Whether they do for live edits, which may overdraw the rate by a second.
    bool keeps_up() const;

    /// The client handles it after that bulk message.
    void live(ByteView bytes, Mark after = 0);
    /// The same for all live messages from here on.
    void hold_live_until(Mark mark);
    /// The client handles it after all live messages so far.
    Mark bulk(ByteView bytes);
    /// Sends its next part.
    void bulk(LargeMessage& large_message, LargeMessageSlot lane);
    /// It is dropped unless the connection keeps up.
    void unreliable(ByteView bytes);

    std::size_t max_unreliable_bytes() const { return transport_.max_unreliable_bytes(); }
    Mark last_mark() const { return marks_; }
    /// All up to it are known to have arrived.
    Mark confirmed_mark() const { return confirmed_; }
    ServerStats& stats() { return stats_; }

private:
    double burst() const { return rate_ / 4; }
    void send(Channel channel, ByteView bytes);

    Transport& transport_;
    PeerId peer_;
    double rate_, allowance_;
    ServerStats& stats_;
    Mark marks_ = 0, awaited_ = 0, confirmed_ = 0;
    std::uint64_t live_since_bulk_ = 0;
};

}  // namespace karst::detail
