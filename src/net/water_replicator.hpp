#pragma once

#include <deque>

#include "net/client_chunk_state.hpp"
#include "net/water_publisher.hpp"

namespace karst::detail {

/// What one client has of the water: each tile near it or fetched by it, and a summary of all
/// others.
class WaterReplicator {
public:
    /// Counts what has become due. A reply waits for all up to one.
    using Serial = std::uint64_t;

    WaterReplicator(WaterPublisher& publisher, const Recipient& client);

    /// Those tiles have new versions.
    void mark(std::span<const TilePos> tiles);
    void fetch(TilePos tile);

    /// Sends what half of the client's rate leaves room for. In a `hurry`, summaries do not wait.
    void send(bool hurry, const Deadline& deadline);
    /// The grid and the totals, if the client's are out of date.
    void send_state();

    Serial serial() const { return serial_; }
    bool owes(Serial through) const;
    bool is_idle() const { return near_.empty() && far_.empty(); }

private:
    struct Debt {
        Serial serial;
        double since;
    };

    double distance_to(TilePos tile) const;
    bool wants_whole(TilePos tile) const;
    void owe(TilePos tile);
    void follow_player();
    void send_tile(TilePos tile);
    void send_summaries();
    void post(ByteWriter& out, double weight);

    WaterPublisher& publisher_;
    const Recipient& client_;
    std::optional<std::vector<TilePos>> centres_;  ///< Of the player and their interests.
    WaterGrid grid_;                               ///< That the client has.
    Bytes state_;
    double now_ = 0, state_sent_at_ = 0, summaries_sent_at_ = 0;
    double credit_;
    double far_lead_ = 0;  ///< Bytes by which summaries are ahead of their share.

    Serial serial_ = 0;
    std::map<TilePos, Debt> near_;
    std::deque<std::pair<TilePos, Serial>> far_;
    std::set<TilePos> in_far_;
    std::map<TilePos, std::uint64_t> whole_;  ///< With the hash of the spans that the client has.
    std::deque<TilePos> fetched_;
};

}  // namespace karst::detail
