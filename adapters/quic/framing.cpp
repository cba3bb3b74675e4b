#include "framing.hpp"

#include <algorithm>
#include <utility>

#include <karst/transport.hpp>

namespace karst::quic {
namespace {

constexpr int max_length_bytes = 3;
static_assert(Transport::max_message_bytes < 1 << (7 * max_length_bytes));

}  // namespace

Result<> check_message_size(std::size_t bytes) {
    if (bytes >= 1 && bytes <= Transport::max_message_bytes) return {};
    return Error{ErrorCode::invalid_argument, "a message has " + std::to_string(bytes) +
                                                  " bytes; it must have from 1 to " +
                                                  std::to_string(Transport::max_message_bytes)};
}

void Outbox::push(ByteView message) {
    for (std::size_t rest = message.size(); rest != 0; rest >>= 7) {
        const auto byte = static_cast<std::byte>((rest & 0x7f) | (rest > 0x7f ? 0x80 : 0));
        append({&byte, 1});
    }
    append(message);
}

void Outbox::append(ByteView bytes) {
    while (!bytes.empty()) {
        const std::size_t at = end_ % block_size;
        if (at == 0) blocks_.emplace_back();
        const std::size_t count = std::min(bytes.size(), block_size - at);
        std::copy_n(bytes.data(), count, blocks_.back().data() + at);
        end_ += count;
        bytes = bytes.subspan(count);
    }
}

ByteView Outbox::unsent() const {
    if (sent_ == end_) return {};
    const std::size_t at = sent_ % block_size;
    return ByteView(blocks_[sent_ / block_size])
        .subspan(at, std::min(end_ - sent_, block_size - at));
}

void Outbox::mark_confirmed(std::size_t bytes) {
    confirmed_ += bytes;
    assert(confirmed_ <= sent_);
    while (confirmed_ >= block_size) {
        blocks_.pop_front();
        confirmed_ -= block_size;
        sent_ -= block_size;
        end_ -= block_size;
    }
}

Result<std::vector<Bytes>> Inbox::feed(ByteView bytes) {
    std::vector<Bytes> messages;
    while (!bytes.empty()) {
        if (!has_length_) {
            if (const auto read = read_length(bytes.front()); !read) return read.error();
            bytes = bytes.subspan(1);
            continue;
        }
        const ByteView part = bytes.first(std::min(bytes.size(), length_ - message_.size()));
        message_.insert(message_.end(), part.begin(), part.end());
        bytes = bytes.subspan(part.size());
        if (message_.size() == length_) messages.push_back(std::exchange(*this, {}).message_);
    }
    return messages;
}

Result<> Inbox::read_length(std::byte byte) {
    length_ |= (std::to_integer<std::size_t>(byte) & 0x7f) << (7 * length_bytes_++);
    has_length_ = byte < std::byte{0x80};
    if (has_length_) return check_message_size(length_);
    if (length_bytes_ < max_length_bytes) return {};
    return Error{ErrorCode::corrupt_data, "a message's length has more than 3 bytes"};
}

}  // namespace karst::quic
