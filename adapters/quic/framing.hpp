#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <vector>

#include <karst/storage.hpp>

// On a stream, a message is its length and then its bytes. The length has seven bits in a byte,
// lowest first, and the top bit is set in all its bytes but the last.
namespace karst::quic {

/// The sending end of a stream. Bytes stay in place until they are confirmed, because ngtcp2 keeps
/// pointers to them for sending again.
class Outbox {
public:
    void push(ByteView message);
    /// The next run of bytes that were never sent; there may be more after it.
    ByteView unsent() const;
    void mark_sent(std::size_t bytes) { sent_ += bytes; }
    void mark_confirmed(std::size_t bytes);
    std::size_t unconfirmed() const { return end_ - confirmed_; }

private:
    static constexpr std::size_t block_size = 4096;

    void append(ByteView bytes);

    std::deque<std::array<std::byte, block_size>> blocks_;
    std::size_t confirmed_ = 0, sent_ = 0, end_ = 0;  // From the start of the first block.
};

/// The receiving end of a stream. It holds one message at most.
class Inbox {
public:
    /// The messages that `bytes` complete. Fails on a length that no message may have.
    Result<std::vector<Bytes>> feed(ByteView bytes);

private:
    Result<> read_length(std::byte byte);

    std::size_t length_ = 0;
    int length_bytes_ = 0;
    bool has_length_ = false;
    Bytes message_;
};

/// Fails unless a message may have this many bytes.
Result<> check_message_size(std::size_t bytes);

}  // namespace karst::quic
