#pragma once

#include <map>
#include <set>

#include "core/bytes.hpp"
#include "net/message_sender.hpp"
#include "smoke/clouds.hpp"

namespace karst::detail {

// Smoke on the wire. No voxel of it is sent: each machine floods for itself, and checks.

/// What one client has been told of the clouds.
class SmokeReplicator {
public:
    /// `range` is the metres from the player within which a cloud's grid is of interest.
    SmokeReplicator(const Clouds& clouds, MessageSender& connection, double range)
        : clouds_(clouds), connection_(connection), range_(range) {}

    void send_all(WorldPos player);
    void send(const CloudState& cloud);
    /// The client's own walls have given another cloud, so it gets the server's from now on.
    void feed_walls(CloudId id);

private:
    struct Told {
        Schedule schedule;
        std::uint32_t generation = 0;
        std::shared_ptr<const Spread> last;
        bool is_fed = false;
        bool is_due = true;  ///< Whether it has to hear all again.
    };

    void send_spread(const CloudState& cloud, const Spread& spread, Told& told);
    void send_holes();

    const Clouds& clouds_;
    MessageSender& connection_;
    double range_;
    std::optional<WorldPos> player_;
    std::map<CloudId, Told> told_;
    std::uint64_t last_hole_ = 0;
};

/// Applies one connection's messages of smoke. Each marks `in` as failed if it is damaged.
class SmokeReplica {
public:
    explicit SmokeReplica(Clouds& clouds) : clouds_(clouds) { clouds.follow_server(); }

    void receive_cloud(ByteReader& in);
    /// Gives the cloud if it has come out differently here, once.
    CloudId receive_spread(ByteReader& in);
    void receive_hole(ByteReader& in);

private:
    Clouds& clouds_;
    std::map<CloudId, WallMap> walls_;  ///< The server's, as far as they have come.
    std::set<CloudId> asked_;
};

}  // namespace karst::detail
