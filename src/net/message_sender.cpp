#include "net/message_sender.hpp"

#include <algorithm>

namespace karst::detail {
namespace {

/// Unconfirmed bytes. Past the second, edits become stale chunks: a slow client then costs a key
/// for each chunk in its range, and not a message for each edit.
constexpr std::size_t bulk_window = 192 << 10;
constexpr std::size_t live_window = 128 << 10;
constexpr std::size_t message_part_bytes = 4096;

}  // namespace

void MessageSender::pass(double seconds) {
    // What a joiner has above that slowly runs out, if it is not used.
    allowance_ =
        std::clamp(burst(), allowance_ - rate_ * seconds / 4, allowance_ + rate_ * seconds);
}

bool MessageSender::has_room() {
    if (allowance_ <= 0) return false;
    const std::size_t queued = transport_.queued_bytes(peer_, Channel::bulk);
    if (queued == 0) confirmed_ = marks_;
    return queued < bulk_window;
}

bool MessageSender::keeps_up() const {
    return allowance_ > -rate_ && transport_.queued_bytes(peer_, Channel::live) < live_window;
}

void MessageSender::hold_live_until(Mark mark) {
    if (mark <= awaited_) return;
    const Mark step = mark - awaited_;
    awaited_ = mark;
    live(message(ToClient::after).natural(step).bytes());
}

void MessageSender::live(ByteView bytes, Mark after) {
    hold_live_until(after);
    ++live_since_bulk_;
    send(Channel::live, bytes);
}

MessageSender::Mark MessageSender::bulk(ByteView bytes) {
    send(Channel::bulk,
         ByteWriter().natural(std::exchange(live_since_bulk_, 0)).raw(bytes).bytes());
    return ++marks_;
}

void MessageSender::bulk(LargeMessage& large_message, LargeMessageSlot lane) {
    const ByteView rest = ByteView(*large_message.bytes).subspan(large_message.sent);
    const ByteView part = rest.first(std::min(rest.size(), message_part_bytes));
    large_message.sent += part.size();
    if (part.size() == large_message.bytes->size()) return static_cast<void>(bulk(part));
    bulk(message(ToClient::large_message)
             .natural(static_cast<std::uint64_t>(lane))
             .natural(rest.size() - part.size())
             .raw(part)
             .bytes());
}

void MessageSender::unreliable(ByteView bytes) {
    if (keeps_up()) send(Channel::unreliable, bytes);
}

void MessageSender::send(Channel channel, ByteView bytes) {
    // Replies and the game's messages go whatever the rate, and must not run up a debt for good.
    allowance_ = std::max(allowance_ - static_cast<double>(bytes.size()),
                          -2 * std::max<double>(rate_, Transport::max_message_bytes));
    stats_.bytes_sent += std::ssize(bytes);
    transport_.send(peer_, channel, bytes);
}

}  // namespace karst::detail
