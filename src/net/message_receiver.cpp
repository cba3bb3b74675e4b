#include "net/message_receiver.hpp"

namespace karst::detail {

std::optional<Bytes> MessageReceiver::take() {
    while (true) {
        if (std::optional<Bytes> bytes = take_bulk()) return bytes;
        if (live_.empty() || bulk_taken_ < awaited_) return {};
        Bytes bytes = std::move(live_.front());
        live_.pop_front();
        ++live_since_bulk_;
        ByteReader in(bytes);
        if (in.natural() != static_cast<std::uint64_t>(ToClient::after)) return bytes;
        awaited_ += in.natural(UINT32_MAX);
        if (!in.done()) return Bytes{};
    }
}

std::optional<Bytes> MessageReceiver::take_bulk() {
    while (!bulk_.empty()) {
        ByteReader in(bulk_.front());
        const std::uint64_t after_live = in.natural();
        if (after_live > live_since_bulk_) break;
        live_since_bulk_ -= after_live;
        ++bulk_taken_;
        std::optional<Bytes> whole = unwrap(in.rest());
        bulk_.pop_front();
        if (whole) return whole;
    }
    return {};
}

std::optional<Bytes> MessageReceiver::unwrap(ByteView bytes) {
    ByteReader in(bytes);
    if (in.natural() != static_cast<std::uint64_t>(ToClient::large_message))
        return Bytes(bytes.begin(), bytes.end());
    const auto slot = static_cast<std::size_t>(in.natural(large_messages_.size() - 1));
    Bytes& large_message = large_messages_[slot];
    const std::uint64_t left = in.natural(max_large_message_bytes);
    const ByteView part = in.rest();
    if (in.failed() || large_message.size() + left > max_large_message_bytes) return Bytes{};
    large_message.insert(large_message.end(), part.begin(), part.end());
    return left == 0 ? std::optional(std::exchange(large_message, {})) : std::nullopt;
}

}  // namespace karst::detail
