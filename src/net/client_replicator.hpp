#pragma once

#include <deque>
#include <map>

#include "net/volume_chooser.hpp"
#include "net/volume_replicator.hpp"
#include "net/volume_sender.hpp"
#include "net/water_replicator.hpp"

namespace karst::detail {

/// All that the server sends to keep one client's world equal to its own. A change that reads only
/// chunks which the client has goes as a command or as deltas; any other makes its chunks stale, to
/// be sent whole and nearest first.
class ClientReplicator {
public:
    ClientReplicator(PeerId peer, const VolumeSet& volumes, MessageSender& connection,
                     ServedVolumes& shared, const ServerDef& def, VolumeChooser::IsOwn is_own)
        : volumes_(volumes),
          connection_(connection),
          shared_(shared),
          def_(def),
          client_{peer, connection, def},
          chooser_(volumes, def, client_.player, std::move(is_own)),
          sender_(connection, shared.offers),
          water_(shared.water, client_) {}

    WaterReplicator& water() { return water_; }

    /// Null unless the client has the volume.
    VolumeReplicator* find(VolumeId volume);
    void follow(const VolumeState& volume, VolumeChange change);
    bool answer(AssetRequest need) { return sender_.answer(std::move(need)); }
    /// Gives false if the client has too many open.
    bool add_fetch(VolumeId volume, LevelCell cell, ChunkMask chunks);
    void set_interests(std::span<const Sphere> interests) {
        client_.player.interests.assign(interests.begin(), interests.end());
    }

    void tell(const EditBroadcast& broadcast);
    void tell(const Cue& cue);
    /// The first few of those that are near.
    void tell(std::span<const Impact> impacts);
    void tell(const StressEvent& event);
    /// Of the player's own edit, unless a reply will say as much.
    void tell(const Edited& edited);

    /// What happens until the reply comes of this request. A predicted one has played its own cues.
    void begin_request(RequestId request, bool is_predicted);
    /// It has changed nothing, and will be begun again.
    void cancel_request() { request_.reset(); }
    /// It goes once the client has what the request changed, and all within `distance`.
    void reply(const Result<EditResult>& result, std::optional<double> distance);
    std::size_t waiting_replies() const { return replies_.size(); }

    // Once in each update, in this order.
    void follow_player(WorldPos position, VolumeId interior, double now, const Deadline& deadline);
    /// Of the bodies that move, as they were at that time. Those `posed` have since the last call.
    void send_poses(const std::set<VolumeId>& posed, double time, double seconds);
    /// Sends what the rate and the deadline leave room for, up to a turn.
    void send_backlog(double last_turn, const Deadline& deadline);

    /// Whether the last of those left nothing to send, and no body is on its way.
    bool was_done() const {
        return was_done_ && moving_.empty() && replies_.empty() && water_.is_idle();
    }
    /// Seconds for which it has owed anything within the detail distance.
    double backlog_age() const;

private:
    struct Request {
        RequestId id;
        bool is_predicted = false;
        std::optional<double> stale_within;
    };
    struct Reply {
        double distance;
        Bytes bytes;
        ServedVolumes::Awaited awaited;
        std::uint64_t fetches = 0;  ///< That had come before it.
        std::optional<ChunkQueue::Epoch> epoch;
        std::optional<WaterReplicator::Serial> water = {};
    };
    struct Fetch {
        VolumeId volume;
        LevelCell cell;
        ChunkMask chunks;
    };

    bool is_near(WorldPos place, double range) const;
    void choose_volumes();
    void take_delivered(const Deadline& deadline);
    void admit_fetches();
    void admit_deferred(double& count);
    bool send_next(double last_turn, const Deadline& deadline);
    bool send_sculpting();
    void send_due_replies();
    bool is_due(Reply& reply);

    const VolumeSet& volumes_;
    MessageSender& connection_;
    ServedVolumes& shared_;
    const ServerDef& def_;
    Recipient client_;
    VolumeChooser chooser_;
    VolumeSender sender_;
    WaterReplicator water_;
    /// Of the volume that is on its way.
    bool is_offer_unwanted_ = false, is_offer_outdated_ = false;
    std::map<VolumeId, VolumeReplicator> feeds_;
    /// They begin at their limits.
    double far_credit_ = 1e9, fetch_credit_ = 1e9;
    std::deque<Fetch> fetches_;
    std::uint64_t fetches_admitted_ = 0;

    std::set<VolumeId> moving_;  ///< Whose exact place the client lacks.
    double until_poses_ = 0, pose_time_ = 0;
    VolumeId next_posed_;  ///< Whose turn it is, if not all fit.
    LargeMessage sculpting_;

    bool was_done_ = false;
    RequestId handled_;
    std::optional<Request> request_;
    std::deque<Reply> replies_;
};

}  // namespace karst::detail
