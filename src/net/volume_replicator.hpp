#pragma once

#include <memory>
#include <optional>

#include "core/deadline.hpp"
#include "net/client_chunk_state.hpp"
#include "net/encoded_chunk_cache.hpp"
#include "net/heightmap_sender.hpp"
#include "net/stale_queue.hpp"

namespace karst::detail {

/// Keeps one client's copy of one volume up to date.
class VolumeReplicator {
public:
    VolumeReplicator(std::shared_ptr<const VolumeState> volume, const AssetRequest& need,
                     MessageSender& connection, EncodedChunkCache& chunk_cache,
                     const ServerDef& def);

    const VolumeState& volume() const { return *volume_; }
    ClientChunkState& client_chunks() { return client_chunks_; }
    /// The bulk message after which the client has the volume and its base as they are now.
    MessageSender::Mark based_at() const { return based_at_; }

    void follow(WorldPos player, const Deadline& deadline);
    /// Its place or its tool has changed.
    void mark_misplaced() { is_misplaced_ = true; }
    void mark_retiled();
    /// Whether the body has a pose that only a packet of poses has to tell. Once it has come to
    /// rest or been still for a while, its place is sent exactly. `time` is that of the latest
    /// poses.
    bool review_pose(double time, double seconds);
    void note_pose_sent() { pose_sent_ = volume_->pose_revision(); }
    void mark_stale(const PlantId& id) { plants_.add(id); }

    /// If the client can make the change itself now: the bulk message after which it can.
    std::optional<MessageSender::Mark> can_replay(const EditBroadcast& broadcast) const;

    /// The metres at which the next thing to send lies; none if there is nothing.
    std::optional<double> next_turn();
    /// `handled` is the client's last request. Gives false if it has to wait for the storage or
    /// for a coarse level.
    bool send_next(RequestId handled, const Deadline& deadline);
    /// Whether it has yet to send anything within so many metres that was stale at the epoch.
    bool owes(ClientChunkState::Epoch epoch, double distance);

    /// Gives, once, the name of the sculpting that the client wants for its cache.
    std::optional<std::string> take_wanted_sculpting();

private:
    /// Of all but the parts of its heightmap.
    std::optional<double> next_own_turn() const;
    void send_place();
    void send_plants();
    void send_part(PartPos part);
    bool send_chunks(RequestId handled, const Deadline& deadline);
    bool write_next_chunk(ByteWriter& out, const Deadline& deadline);
    /// With no bytes, the client shows the base there.
    void write_chunk_at(ByteWriter& out, LevelPos at, ByteView encoded);

    std::shared_ptr<const VolumeState> volume_;
    MessageSender& connection_;
    EncodedChunkCache& chunk_cache_;
    const ServerDef& def_;
    ClientChunkState client_chunks_;
    std::optional<HeightmapSender> map_;
    StaleQueue<PlantId> plants_;
    AssetRequest::Sculpting sculpting_;
    WorldPos player_;
    bool is_misplaced_ = true, is_retiled_ = true;
    MessageSender::Mark based_at_;
    std::uint64_t pose_sent_ = 0, pose_placed_ = 0;  ///< Revisions: sent in any way, and exactly.
    bool was_free_ = false;
    double pose_time_ = 0, still_for_ = 0;
};

}  // namespace karst::detail
