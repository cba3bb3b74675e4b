#pragma once

#include <functional>
#include <map>
#include <mutex>

#include "core/lazy.hpp"
#include "volume/water_view.hpp"
#include "water/own_ground.hpp"
#include "water/water_tile.hpp"

namespace karst::detail {

/// One state of a tile whose water is not the default. Its summary is always in memory. It is safe
/// on any thread.
class TileRecord {
public:
    using Loader = std::function<Result<SharedTile>()>;

    TileRecord(SharedTile water, bool is_moving);
    TileRecord(const TileSummary& summary, Loader loader, bool is_moving = false);

    std::int64_t amount() const { return amount_; }
    bool is_moving() const { return is_moving_; }
    const TileSummary& summary() const { return summary_.get(); }
    /// Null if it is not in memory.
    SharedTile at_hand() const;
    /// It may wait for the storage.
    Result<SharedTile> load() const;

private:
    std::int64_t amount_;
    bool is_moving_;
    Lazy<TileSummary> summary_;
    Loader loader_;
    mutable std::mutex mutex_;
    mutable SharedTile water_;
};

using SharedRecord = std::shared_ptr<const TileRecord>;

/// All the water of a world. Copies share the pages of tiles that neither has changed. Where it has
/// no tile, the sea fills the open ground below its level, and all else is dry.
class WaterMap final : public WaterView {
public:
    WaterMap(const WaterGrid& grid, OwnGround own_ground)
        : grid_(grid), own_ground_(std::move(own_ground)) {}

    const WaterGrid& grid() const { return grid_; }
    const OwnGround& own_ground() const { return own_ground_; }
    void set_sea(Height level) { grid_.sea = level; }
    bool empty() const { return pages_.empty(); }

    /// Null if there is none.
    const SharedRecord& find(TilePos tile) const;
    /// Null erases it.
    void set(TilePos tile, SharedRecord record);
    /// Visits the records of some tiles in a fixed order, until `visit` says no.
    bool search(const Rect& tiles,
                const std::function<bool(TilePos, const TileRecord&)>& visit) const;
    bool any_in(const Rect& tiles) const {
        return !search(tiles, [](TilePos, const TileRecord&) { return false; });
    }
    std::vector<TilePos> tiles_in(const Rect& tiles) const;
    std::vector<TilePos> tiles() const { return tiles_in(extent_); }

    // In water_queries.cpp.
    bool may_reach(const Bounds& box) const override;
    Result<> load(const Bounds& box) const override;
    double top_at(double x, double z) const override;
    Result<std::optional<WaterSample>> at(const VolumeFinder& volumes,
                                          WorldPos point) const override;
    std::optional<WaterSample> roughly_at(const VolumeFinder& volumes,
                                          WorldPos point) const override;
    Result<std::optional<Hit>> cast(const VolumeFinder& volumes, const Ray& ray) const override;

private:
    static constexpr int page_shift = 3, page_side = 1 << page_shift;
    using Page = std::array<SharedRecord, std::size_t{page_side} * page_side>;

    static TilePos page_of(TilePos tile) { return {tile.z >> page_shift, tile.x >> page_shift}; }
    static int slot_of(TilePos tile) {
        return (tile.z & (page_side - 1)) * page_side + (tile.x & (page_side - 1));
    }

    /// Where it has no tile.
    Result<std::optional<Hit>> cast_at_sea(const VolumeFinder& volumes, const Ray& ray) const;

    WaterGrid grid_;
    OwnGround own_ground_;
    std::map<TilePos, std::shared_ptr<Page>> pages_;
    Rect extent_;  ///< Around all tiles that it has had.
};

}  // namespace karst::detail
