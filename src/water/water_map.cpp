#include "water/water_map.hpp"

#include "core/copy_on_write.hpp"

namespace karst::detail {

TileRecord::TileRecord(SharedTile water, bool is_moving)
    : amount_(water->total()),
      is_moving_(is_moving),
      summary_(std::function([water] { return TileSummary(*water); })),
      water_(std::move(water)) {}

TileRecord::TileRecord(const TileSummary& summary, Loader loader, bool is_moving)
    : amount_(summary.amount),
      is_moving_(is_moving),
      summary_(summary),
      loader_(std::move(loader)) {}

SharedTile TileRecord::at_hand() const {
    const std::lock_guard lock(mutex_);
    return water_;
}

// The first to come stays: a tile is read before it is changed, so that one is of this state.
Result<SharedTile> TileRecord::load() const {
    if (SharedTile water = at_hand()) return water;
    Result<SharedTile> loaded = loader_();
    const std::lock_guard lock(mutex_);
    if (!water_ && loaded) water_ = *loaded;
    return water_ ? water_ : loaded;
}

const SharedRecord& WaterMap::find(TilePos tile) const {
    static const SharedRecord none;
    const auto page = pages_.find(page_of(tile));
    return page != pages_.end() ? (*page->second)[slot_of(tile)] : none;
}

void WaterMap::set(TilePos tile, SharedRecord record) {
    std::shared_ptr<Page>& shared = pages_[page_of(tile)];
    if (!shared) shared = std::make_shared<Page>();
    Page& page = writable(shared);
    if (record) extent_ = extent_ | Rect::of(tile);
    SharedRecord& slot = page[slot_of(tile)];
    slot = std::move(record);
    if (!slot && std::ranges::count(page, nullptr) == std::ssize(page)) pages_.erase(page_of(tile));
}

bool WaterMap::search(const Rect& tiles,
                      const std::function<bool(TilePos, const TileRecord&)>& visit) const {
    if ((tiles & extent_).empty()) return true;
    const TilePos first = page_of({tiles.z0, tiles.x0}),
                  last = page_of({tiles.z1 - 1, tiles.x1 - 1});
    for (auto page = pages_.lower_bound(first); page != pages_.end() && page->first <= last;) {
        const TilePos at = page->first;
        if (at.x < first.x || at.x > last.x) {
            page = pages_.lower_bound({at.x < first.x ? at.z : at.z + 1, first.x});
            continue;
        }
        const std::int32_t x0 = at.x * page_side, z0 = at.z * page_side;
        bool goes_on = true;
        (tiles & Rect{x0, x0 + page_side, z0, z0 + page_side}).for_each([&](int x, int z) {
            const SharedRecord& record = (*page->second)[slot_of({z, x})];
            goes_on = goes_on && (!record || visit({z, x}, *record));
        });
        if (!goes_on) return false;
        ++page;
    }
    return true;
}

std::vector<TilePos> WaterMap::tiles_in(const Rect& tiles) const {
    std::vector<TilePos> found;
    search(tiles, [&](TilePos tile, const TileRecord&) {
        found.push_back(tile);
        return true;
    });
    return found;
}

}  // namespace karst::detail
