#pragma once

#include <set>

#include "volume/volume_set.hpp"
#include "water/water_map.hpp"

namespace karst::detail {

/// Tiles whose records have changed, each with the one that it had, or null.
using TileChanges = std::map<TilePos, SharedRecord>;

/// Keeps a world's WaterMap, fits it to the ground, and notes what changes.
class WaterStore {
public:
    /// The columns in which a tile's ground has changed, and its water before that.
    struct Refit {
        SharedTile before;
        Rect columns;
    };

    WaterStore(VolumeSet& volumes, const WaterGrid& grid, const OwnGround& own_ground)
        : volumes_(volumes), map_(std::make_shared<WaterMap>(grid, own_ground)) {}

    const VolumeSet& volumes() const { return volumes_; }
    const WaterMap& map() const { return *map_; }
    const WaterGrid& grid() const { return map_->grid(); }
    /// `amount` follows the tiles. Whoever adds or takes water counts it in the others.
    WaterTotals& totals() { return totals_; }
    const WaterTotals& totals() const { return totals_; }

    /// From now on it holds what a server sends, and reads no storage.
    void follow_server() { is_replica_ = true; }
    bool is_replica() const { return is_replica_; }

    /// Another of the same volumes with no water, which may only be read.
    WaterStore blank(const WaterGrid& grid) const;
    /// Takes every tile away.
    void clear(const WaterGrid& grid);
    /// The stored tiles are fitted to it as they are read.
    void set_sea(Height level);

    /// A tile's water in the ground as it is now. In an update it may fail with not_loaded.
    Result<SharedTile> read(TilePos tile);
    /// The same, as it was last written or received, to draw it.
    Result<SharedTile> peek(TilePos tile);
    void write(TilePos tile, SharedTile water, bool is_moving);
    /// Null erases it.
    void set(TilePos tile, SharedRecord record);
    /// Replaces a record with one of the same water, which is no change.
    void exchange(TilePos tile, SharedRecord record);

    /// Fits the tiles to the ground now, or else when they are next read. Gives whether there is
    /// any water in those columns.
    bool refit(const std::map<TilePos, Refit>& tiles);
    /// The ground in these tiles has changed, and they have not been refitted.
    void doubt(const Rect& tiles);
    void forget_defaults() { defaults_.clear(); }

    /// Since the last call.
    TileChanges take_changes() { return std::exchange(changed_, {}); }

private:
    WaterMap& change();
    void publish();
    Result<SharedTile> default_tile(TilePos tile);
    void remember(TilePos tile, SharedTile water);
    /// Gives the failure of a tile that could not be sampled.
    Result<> resample(const std::map<TilePos, Refit>& tiles);

    VolumeSet& volumes_;
    std::shared_ptr<WaterMap> map_;
    WaterTotals totals_;
    bool is_replica_ = false;
    std::set<TilePos> stale_;
    TileChanges changed_;
    /// Of tiles with no record, and when each was last used.
    std::map<TilePos, std::pair<SharedTile, std::uint64_t>> defaults_;
    std::uint64_t uses_ = 0;
};

}  // namespace karst::detail
