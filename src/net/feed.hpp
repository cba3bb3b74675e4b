#pragma once

#include <deque>
#include <set>

#include "net/protocol.hpp"

namespace karst::detail {

/// All that the server sends to keep one client's voxels equal to its own. It knows which of the
/// client's chunks are at an older revision: an edit that reads none of those goes as a command,
/// and any other makes its own chunks stale, to be sent whole.
class Feed {
public:
    /// The client starts with the base alone.
    Feed(const VolumeSet& volumes, Transport& transport, PeerId peer);

    /// Sends `command` if the client can replay it, which it then says.
    bool send_edit(ByteView command, VolumeId volume, const std::vector<ChunkPart>& reads);
    void mark_stale(const ChunkKey& key);
    /// Sends the reply after the chunks that are stale now.
    void reply(RequestId request, const Result<EditResult>& result);

    /// Sends what the connection has room for, and gives the number of chunks.
    std::int64_t send_backlog();

    std::size_t stale_chunks() const { return queue_.size(); }
    std::size_t waiting_replies() const { return replies_.size(); }

private:
    struct Reply {
        std::uint64_t after_chunks;
        Bytes bytes;
    };

    std::size_t queued() const { return transport_.queued_bytes(peer_, Channel::live); }
    void send_chunks();
    void send_due_replies();

    const VolumeSet& volumes_;
    Transport& transport_;
    PeerId peer_;
    std::set<ChunkKey> stale_;
    std::deque<ChunkKey> queue_;  ///< The same, oldest first.
    std::uint64_t chunks_sent_ = 0;
    std::deque<Reply> replies_;
};

}  // namespace karst::detail
