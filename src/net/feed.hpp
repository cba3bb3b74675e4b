#pragma once

#include <deque>

#include "net/map_feed.hpp"
#include "net/packed_layouts.hpp"
#include "net/stale_queue.hpp"

namespace karst::detail {

/// All that the server sends to keep one client's world equal to its own. It knows which of the
/// client's chunks are at an older revision: an edit that reads none of those goes as a command,
/// and any other makes its own chunks stale, to be sent whole.
class Feed {
public:
    /// The client starts with the bases of the `known` volumes.
    Feed(const VolumeSet& volumes, PackedLayouts& layouts, std::span<const VolumeId> known,
         Transport& transport, PeerId peer)
        : volumes_(volumes),
          layouts_(layouts),
          transport_(transport),
          peer_(peer),
          known_(known.begin(), known.end()) {
        for (const VolumeId id : known) begin_map(id);
    }

    /// Marks all its chunks and plants. It fails if the storage does.
    Result<> mark_edits(const VolumeState& volume);
    /// It has come, moved or gone, or its tiles have changed.
    void mark_stale(VolumeId volume);

    /// Sends `command` if the client can replay it, which it then says.
    bool send_edit(ByteView command, VolumeId volume, const std::vector<ChunkPart>& reads);
    void mark_stale(const ChunkKey& key) { chunks_.add(key); }
    void mark_stale(const PlantId& id) { plants_.add(id); }
    /// Sends the reply after the chunks and plants that are stale now.
    void reply(RequestId request, const Result<EditResult>& result);

    /// Sends what the connection has room for, and gives the number of chunks.
    std::int64_t send_backlog(std::optional<WorldPos> player);

    std::size_t stale_chunks() const { return chunks_.size(); }
    std::size_t waiting_replies() const { return replies_.size(); }

private:
    struct Reply {
        std::uint64_t after_chunks, after_plants;
        Bytes bytes;
    };

    std::size_t queued() const { return transport_.queued_bytes(peer_, Channel::live); }
    /// Whether the client will have every volume, and no other, once what is sent arrives.
    bool has_volumes() const { return places_.empty() && parcel_.is_sent(); }
    void send_volume();
    void begin_map(VolumeId volume);
    /// Gives whether the client has all parts within so many metres.
    bool send_maps(std::optional<WorldPos> player, double metres);
    std::optional<PartPos> lacking_part(const ChunkKey& key) const;
    void send_part(VolumeId volume, PartPos part);
    void send_chunks();
    void send_plants();
    void send_due_replies();

    const VolumeSet& volumes_;
    PackedLayouts& layouts_;
    Transport& transport_;
    PeerId peer_;
    std::set<VolumeId> known_;
    StaleQueue<VolumeId> places_;
    LayoutParcel parcel_;
    std::map<VolumeId, MapFeed> maps_;
    int parts_allowed_ = 0;  ///< In this update.
    StaleQueue<ChunkKey> chunks_;
    StaleQueue<PlantId> plants_;
    std::deque<Reply> replies_;
};

}  // namespace karst::detail
