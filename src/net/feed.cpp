#include "net/feed.hpp"

#include "field/chunk_codec.hpp"

namespace karst::detail {
namespace {

/// Chunks wait while this much is on its way, so that live edits are not far behind them.
constexpr std::size_t chunk_window = 64 * 1024;
/// Past this, edits become stale chunks: a slow client then costs a key for each chunk, not a
/// message for each edit.
constexpr std::size_t edit_window = 256 * 1024;
/// Bounds the time that one update spends encoding for one client.
constexpr std::uint64_t max_chunks_in_update = 128;
constexpr std::size_t bytes_in_message = 4096;

}  // namespace

Feed::Feed(const VolumeSet& volumes, Transport& transport, PeerId peer)
    : volumes_(volumes), transport_(transport), peer_(peer) {
    for (const VolumeState& volume : volumes.all()) {
        for (const ChunkPos position : volume.chunks().positions())
            mark_stale({volume.id(), position});
    }
}

bool Feed::send_edit(ByteView command, VolumeId volume, const std::vector<ChunkPart>& reads) {
    const auto is_stale = [&](const ChunkPart& part) {
        return stale_.contains({volume, part.position});
    };
    if (queued() > edit_window || std::ranges::any_of(reads, is_stale)) return false;
    transport_.send(peer_, Channel::live, command);
    return true;
}

void Feed::mark_stale(const ChunkKey& key) {
    if (stale_.insert(key).second) queue_.push_back(key);
}

void Feed::reply(RequestId request, const Result<EditResult>& result) {
    ByteWriter out = message(ToClient::reply);
    write_result(out.natural(request.value), result);
    replies_.push_back({chunks_sent_ + queue_.size(), out.take()});
}

std::int64_t Feed::send_backlog() {
    const std::uint64_t before = chunks_sent_;
    while (!queue_.empty() && queued() < chunk_window &&
           chunks_sent_ - before < max_chunks_in_update) {
        send_chunks();
    }
    send_due_replies();
    return static_cast<std::int64_t>(chunks_sent_ - before);
}

void Feed::send_chunks() {
    ByteWriter out = message(ToClient::chunks);
    for (int i = 0; i < 32 && !queue_.empty() && out.bytes().size() < bytes_in_message; ++i) {
        const ChunkKey key = queue_.front();
        queue_.pop_front();
        stale_.erase(key);
        ++chunks_sent_;
        const VolumeState& volume = volumes_[key.volume];
        write_chunk_key(out, key);
        write_chunk(out, *volume.chunk(key.position), volume.palette());
    }
    transport_.send(peer_, Channel::live, out.bytes());
}

void Feed::send_due_replies() {
    while (!replies_.empty() && replies_.front().after_chunks <= chunks_sent_ &&
           queued() <= edit_window) {
        transport_.send(peer_, Channel::live, replies_.front().bytes);
        replies_.pop_front();
    }
}

}  // namespace karst::detail
