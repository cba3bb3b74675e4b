#pragma once

#include <memory>
#include <optional>

#include "net/client_chunk_state.hpp"
#include "net/heightmap_sender.hpp"
#include "net/served_volumes.hpp"
#include "net/volume_sender.hpp"

namespace karst::detail {

/// Keeps one client's copy of one volume up to date.
class VolumeReplicator {
public:
    /// What a message says of the server and the client, and how far it may go.
    struct Moment {
        RequestId handled;  ///< The client's last request.
        double pose_time;
        double last_turn;
    };

    VolumeReplicator(const VolumeSender::Delivered& delivered, ServedVolumes& shared,
                     Recipient& client);

    const VolumeState& volume() const { return *volume_; }
    ClientChunkState& client_chunks() { return client_chunks_; }
    const ClientChunkState& client_chunks() const { return client_chunks_; }
    /// The bulk message after which the client has the volume and its base as they are now.
    MessageSender::Mark based_at() const { return based_at_; }

    /// Its place or its tool has changed.
    void mark_misplaced();
    void mark_retiled();
    void mark_stale(const PlantId& id);
    /// See ClientChunkState::ask. It gets the parts of the heightmap under the cell too.
    std::optional<int> fetch(LevelCell cell, ChunkMask chunks);
    /// Whether it has nothing to send, and will have nothing until the volume changes.
    bool is_idle() const;

    bool has_exact_pose() const { return volume_->pose_revision() == pose_placed_; }
    /// Whether the body has a pose that only a packet of poses has to tell. Once it has come to
    /// rest or been still for a while, its place is sent exactly.
    bool review_pose(double seconds);
    void note_pose_sent() { pose_sent_ = volume_->pose_revision(); }

    /// If the client can make the change itself now: the bulk message after which it can.
    std::optional<MessageSender::Mark> can_replay(const EditBroadcast& broadcast) const;

    /// The metres at which the next thing to send lies; none if there is nothing.
    std::optional<double> next_turn();
    /// Gives false if it has to wait for the storage or for a worker.
    bool send_next(const Moment& moment, const Deadline& deadline);
    /// Whether it has yet to send anything within so many metres that was stale at the epoch.
    bool owes(ChunkQueue::Epoch epoch, double distance);

    /// Gives, once, the name of the sculpting that the client wants for its cache.
    std::optional<std::string> take_wanted_sculpting();

private:
    /// Of all but the parts of its heightmap.
    std::optional<double> next_own_turn() const;
    std::optional<PartPos> fetched_part();
    void send_place(double time);
    void send_plants();
    void send_part(PartPos part);
    bool send_chunks(const Moment& moment, const Deadline& deadline);
    /// Gives false if it has to wait.
    bool write_chunk_at(ByteWriter& out, LevelPos at, const Deadline& deadline);

    std::shared_ptr<ServedVolume> own_;
    const VolumeState* volume_;
    ServedVolumes& shared_;
    Recipient& client_;
    MessageSender& connection_;
    ClientChunkState client_chunks_;
    std::optional<HeightmapSender> map_;
    std::set<CellPos> rough_cells_;  ///< That the client has asked for, and lacks heights under.
    StaleQueue<PlantId> plants_;
    AssetRequest::Sculpting sculpting_;
    bool is_misplaced_, is_retiled_;
    MessageSender::Mark based_at_;
    std::uint64_t pose_sent_, pose_placed_;  ///< Revisions: sent in any way, and exactly.
    bool was_free_ = false;
    double still_for_ = 0;
};

}  // namespace karst::detail
