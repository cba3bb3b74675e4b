#pragma once

#include <deque>
#include <functional>
#include <map>

#include "net/volume_replicator.hpp"
#include "net/volume_sender.hpp"

namespace karst::detail {

/// All that the server sends to keep one client's world equal to its own around the player. A
/// change that reads only chunks which the client has goes as a command or as deltas; any other
/// makes its chunks stale, to be sent whole and nearest first.
class ClientReplicator {
public:
    /// Where the server says that the player is.
    struct Whereabouts {
        WorldPos position;
        VolumeId interior;
    };
    /// Of a volume: none unless it is someone's interior, and else whether it is this player's.
    using IsOwn = std::function<std::optional<bool>(VolumeId)>;

    ClientReplicator(const VolumeSet& volumes, MessageSender& connection,
                     EncodedChunkCache& chunk_cache, const ServerDef& def, IsOwn is_own)
        : volumes_(volumes),
          connection_(connection),
          chunk_cache_(chunk_cache),
          def_(def),
          is_own_(std::move(is_own)),
          sender_(connection, chunk_cache) {}

    /// Null unless the client has the volume.
    VolumeReplicator* find(VolumeId volume);
    void follow(const VolumeState& volume, VolumeChange change);
    bool answer(AssetRequest need) { return sender_.answer(std::move(need)); }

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

    /// Of the bodies that move, as they were at that time.
    void send_poses(double time, double seconds);
    /// Sends what the rate and the deadline leave room for.
    void send_backlog(const Whereabouts& player, double seconds, const Deadline& deadline);

private:
    struct Request {
        RequestId id;
        bool is_predicted = false;
        std::optional<double> stale_within;
    };
    struct Reply {
        ClientChunkState::Epoch epoch;
        double distance;
        Bytes bytes;
    };

    /// Metres; none for an interior that the player may not see.
    std::optional<double> distance_to(const VolumeState& volume) const;
    /// None for one that is out of range.
    std::optional<double> distance_if_wanted(const VolumeState& volume) const;
    void choose_volumes();
    void withdraw(VolumeId volume);
    void follow(VolumeReplicator& feed, const Deadline& deadline);
    void admit_changed(double seconds);
    bool send_next(const Deadline& deadline);
    bool send_sculpting();
    void send_due_replies();
    bool is_due(const Reply& reply);

    const VolumeSet& volumes_;
    MessageSender& connection_;
    EncodedChunkCache& chunk_cache_;
    const ServerDef& def_;
    IsOwn is_own_;
    VolumeSender sender_;
    std::map<VolumeId, VolumeReplicator> feeds_;
    std::vector<std::pair<double, VolumeId>> lacking_;  ///< The nearest is last.
    Whereabouts player_;
    std::optional<Whereabouts> chosen_at_;
    double far_credit_ = 0, until_poses_ = 0, pose_time_ = 0;
    VolumeId next_posed_;  ///< Whose turn it is, if not all fit.
    LargeMessage sculpting_;

    ClientChunkState::Epoch epoch_ = 0;
    RequestId handled_;
    std::optional<Request> request_;
    std::deque<Reply> replies_;
};

}  // namespace karst::detail
