#pragma once

#include <array>
#include <deque>
#include <optional>

#include "net/protocol.hpp"

namespace karst::detail {

/// A client's end of the reliable channels. It hands out messages in an order that MessageSender
/// allows, and puts large messages together.
class MessageReceiver {
public:
    void put(Channel channel, Bytes bytes) {
        (channel == Channel::live ? live_ : bulk_).push_back(std::move(bytes));
    }

    /// None while all wait for the other channel. A damaged message comes out empty.
    std::optional<Bytes> take();

private:
    std::optional<Bytes> take_bulk();
    std::optional<Bytes> unwrap(ByteView bytes);

    std::deque<Bytes> live_, bulk_;
    std::uint64_t live_since_bulk_ = 0;  ///< Of those taken, how many no bulk message has claimed.
    std::uint64_t bulk_taken_ = 0, awaited_ = 0;
    std::array<Bytes, 3> large_messages_;
};

}  // namespace karst::detail
