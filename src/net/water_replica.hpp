#pragma once

#include "net/water_publisher.hpp"

namespace karst::detail {

/// Applies one connection's messages of water. Each marks `in` as failed if it is damaged.
class WaterReplica {
public:
    /// The world loses the water that it has.
    WaterReplica(WaterSystem& water, bool may_fetch);

    void receive_state(ByteReader& in);
    void receive_tiles(ByteReader& in);

    /// Moves each tile on its way to its latest version, so that water does not rise in steps.
    void update(double seconds);
    /// Shows all at their latest versions.
    void finish();

    /// A message that asks for the tiles that have been missed, if there are any.
    std::optional<Bytes> take_fetches();
    bool is_fetching() const;

private:
    struct Blend {
        SharedTile from, to;
        bool is_moving = false;
        double start = 0, seconds = 0;
    };
    struct Wishes;

    void receive_levels(TilePos tile, SharedTile water, bool is_moving);

    WaterSystem& water_;
    std::shared_ptr<Wishes> wishes_;
    double now_ = 0;
    std::map<TilePos, Blend> blends_;  ///< One that has ended stays while its water moves.
};

}  // namespace karst::detail
