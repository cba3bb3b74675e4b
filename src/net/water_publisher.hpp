#pragma once

#include "core/bytes.hpp"
#include "water/water_system.hpp"

namespace karst::detail {

/// What follows the place of a tile of water.
enum class WaterForm : std::uint8_t { none, summary, levels, whole };

/// Decides when a tile of water has changed enough to be sent again, and encodes it once for all
/// clients.
class WaterPublisher {
public:
    struct Encoded {
        Bytes spans, levels;
        std::uint64_t spans_hash = 0;
    };

    explicit WaterPublisher(WaterSystem& water) : water_(water) {}

    WaterSystem& water() const { return water_; }
    void follow(const TileChanges& changes);
    /// Gives the tiles that have a new version.
    std::vector<TilePos> update(double now);

    // Of a tile's latest version.
    /// Null if it has no water.
    SharedRecord record(TilePos tile);
    /// Null while it is being read.
    const Encoded* encoded(TilePos tile);

private:
    struct Version {
        SharedRecord record;
        double time = 0;
        SharedSpans spans;  ///< Those that `encoded` has.
        Encoded encoded = {};
    };

    bool is_worth_sending(const Version& last, const TileRecord& now) const;

    WaterSystem& water_;
    double now_ = 0;
    std::set<TilePos> changed_;
    std::map<TilePos, Version> versions_;  ///< Of those that move, or were sent lately.
};

}  // namespace karst::detail
