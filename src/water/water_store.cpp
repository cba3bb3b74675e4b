#include "water/water_store.hpp"

#include "core/copy_on_write.hpp"
#include "water/displacement.hpp"
#include "water/span_sampler.hpp"

namespace karst::detail {
namespace {

/// About 16 KB for each layer of each.
constexpr std::size_t most_defaults = 512;

}  // namespace

// The volumes' tree lets go first, so that only a game's view makes this a copy.
WaterMap& WaterStore::change() {
    volumes_.set_water(nullptr);
    return writable(map_);
}

void WaterStore::publish() {
    volumes_.set_water(map_->empty() && !grid().has_sea() ? nullptr : map_);
}

WaterStore WaterStore::blank(const WaterGrid& grid) const {
    return {volumes_, grid, map_->own_ground()};
}

void WaterStore::clear(const WaterGrid& grid) {
    for (const TilePos tile : map_->tiles()) changed_.try_emplace(tile, map_->find(tile));
    map_ = std::make_shared<WaterMap>(grid, map_->own_ground());
    publish();
    totals_ = {};
    stale_.clear();
    defaults_.clear();
}

void WaterStore::set_sea(Height level) {
    change().set_sea(level);
    publish();
    defaults_.clear();
    for (const TilePos tile : map_->tiles()) stale_.insert(tile);
}

Result<SharedTile> WaterStore::read(TilePos tile) {
    Result<SharedTile> water = peek(tile);
    if (!water || ((*water)->spans->is_sampled && !stale_.contains(tile))) return water;
    // Only a damaged save has less in a tile than its summary says.
    totals_.fell_out += map_->find(tile)->amount() - (*water)->total();
    if (map_->find(tile)->amount() != (*water)->total())
        set(tile, std::make_shared<TileRecord>(*water, false));
    if (auto fitted = resample({{tile, {*water, Rect::whole_tile()}}}); !fitted)
        return fitted.error();
    return peek(tile);
}

Result<SharedTile> WaterStore::peek(TilePos tile) {
    const SharedRecord record = map_->find(tile);
    if (!record) return default_tile(tile);
    if (SharedTile water = record->at_hand()) return water;
    Pager& pager = volumes_.pager();
    const Result<> requested = pager.may_wait() || is_replica_
                                   ? Result<>{}
                                   : pager.request(1, [record](std::int64_t& reads_left) {
                                         --reads_left;
                                         const Result<SharedTile> loaded = record->load();
                                         return loaded ? Result<>{} : loaded.error();
                                     });
    return requested ? record->load() : requested.error();
}

void WaterStore::write(TilePos tile, SharedTile water, bool is_moving) {
    if (!water->is_default())
        return set(tile, std::make_shared<TileRecord>(std::move(water), is_moving));
    set(tile, nullptr);
    remember(tile, std::move(water));
}

void WaterStore::set(TilePos tile, SharedRecord record) {
    const SharedRecord& before = map_->find(tile);
    if (!before && !record) return;
    totals_.amount += (record ? record->amount() : 0) - (before ? before->amount() : 0);
    if (!before) defaults_.erase(tile);
    if (!record) stale_.erase(tile);
    changed_.try_emplace(tile, before);
    exchange(tile, std::move(record));
}

void WaterStore::exchange(TilePos tile, SharedRecord record) {
    change().set(tile, std::move(record));
    publish();
}

bool WaterStore::refit(const std::map<TilePos, Refit>& tiles) {
    static_cast<void>(resample(tiles));
    bool has_water = false;
    for (const auto& [at, tile] : tiles) {
        const WaterTile& before = *tile.before;
        tile.columns.for_each([&](int x, int z) {
            for (int cell = column_of(x, z); before.spans->has(cell); cell += tile_columns)
                has_water = has_water || before.amount[cell] > 0 || before.spans->is_sea(cell);
        });
        has_water = has_water || stale_.contains(at);
    }
    return has_water;
}

Result<> WaterStore::resample(const std::map<TilePos, Refit>& tiles) {
    Result<> outcome;
    std::map<TilePos, ReshapedTile> reshaped;
    for (const auto& [at, tile] : tiles) {
        Result<Spans> spans =
            sample_spans(volumes_.finder(), *map_, at, tile.columns, *tile.before->spans);
        if (spans) {
            reshaped[at] = {tile.before, tile.columns, std::make_shared<Spans>(*std::move(spans))};
            continue;
        }
        outcome = spans.error();
        if (!map_->find(at)) set(at, std::make_shared<TileRecord>(tile.before, false));
        stale_.insert(at);
    }
    displace_water(reshaped, totals_);
    for (const auto& [at, tile] : reshaped) {
        const bool was_stale = stale_.erase(at) > 0;
        if (was_stale || *tile.spans != *tile.before->spans ||
            tile.after->amount != tile.before->amount)
            write(at, tile.after, false);
    }
    return outcome;
}

void WaterStore::doubt(const Rect& tiles) {
    if (!is_replica_) {
        for (const TilePos tile : map_->tiles_in(tiles)) stale_.insert(tile);
    }
    if (tiles.count() == 1) return static_cast<void>(defaults_.erase({tiles.z0, tiles.x0}));
    std::erase_if(defaults_,
                  [&](const auto& it) { return tiles.contains(it.first.x, it.first.z); });
}

Result<SharedTile> WaterStore::default_tile(TilePos tile) {
    if (const auto found = defaults_.find(tile); found != defaults_.end()) {
        found->second.second = ++uses_;
        return found->second.first;
    }
    Result<Spans> spans = sample_spans(volumes_.finder(), *map_, tile);
    if (!spans) return spans.error();
    const auto water =
        std::make_shared<const WaterTile>(std::make_shared<const Spans>(*std::move(spans)));
    remember(tile, water);
    return water;
}

void WaterStore::remember(TilePos tile, SharedTile water) {
    defaults_[tile] = {std::move(water), ++uses_};
    if (defaults_.size() > most_defaults)
        defaults_.erase(std::ranges::min_element(defaults_, {},
                                                 [](const auto& it) { return it.second.second; }));
}

}  // namespace karst::detail
