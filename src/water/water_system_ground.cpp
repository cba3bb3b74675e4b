// The part of WaterSystem that follows the ground.

#include "ground/spline_water.hpp"
#include "water/pouring.hpp"
#include "water/span_sampler.hpp"
#include "water/water_system.hpp"

namespace karst::detail {
namespace {

/// Calls `visit(tile, columns)` for each change of a commit's chunks. The columns are those whose
/// spans or pipes it may change, and those beside them.
template <class Visit>
void for_each_changed(const Commit& commit, const WaterGrid& grid, Visit&& visit) {
    for (const Commit::Chunks& chunks : commit.chunks) {
        if (!holds_water(chunks.volume)) continue;
        for (const ChangedChunk& change : chunks.changes) {
            const Rect columns =
                grid.columns_in(chunks.volume.frame().to_world(change.box.grown(1))).grown(1);
            columns.tiles().for_each(
                [&](int x, int z) { visit(TilePos{z, x}, columns.within({z, x})); });
        }
    }
}

/// Whether rock has been added to the sea in those columns.
bool has_blocked_sea(const Spans& before, const Spans& after, const Rect& columns) {
    bool has_blocked = false;
    columns.for_each([&](int x, int z) {
        for (int cell = column_of(x, z); before.has(cell); cell += tile_columns) {
            has_blocked =
                has_blocked || (before.is_sea(cell) &&
                                (!after.has(cell) || after.floor[cell] > before.floor[cell] ||
                                 after.barriers.size() > before.barriers.size()));
        }
    });
    return has_blocked;
}

}  // namespace

// The sea fills all open ground of a tile that has no record. So that a new pit is not taken for
// sea, the tile is read before the ground changes.
Result<WaterSystem::Pinned> WaterSystem::pin(const Commit& commit) {
    Pinned pinned;
    if (!is_used() || store_.is_replica()) return pinned;
    bool is_near_water = false;
    for_each_changed(commit, store_.grid(), [&](TilePos tile, const Rect& columns) {
        if (!is_closed(tile)) pinned[tile].columns = pinned[tile].columns | columns;
    });
    for (const auto& [tile, refit] : pinned) {
        is_near_water = is_near_water || store_.map().find(tile) ||
                        may_have_sea(store_.volumes().finder(), store_.grid(), tile, refit.columns);
    }
    // One that opens the sea's level for the first time cannot have sea before, but may after.
    for (const Commit::Chunks& chunks : commit.chunks) {
        const Bounds box = chunks.volume.frame().to_world(box_around(chunks.changes).grown(1));
        const double sea = store_.grid().metres(store_.grid().sea);
        is_near_water = is_near_water || (box.min.y <= sea && sea <= box.max.y);
    }
    if (!is_near_water) return Pinned{};
    Result<> outcome;
    for (auto& [tile, refit] : pinned) {
        const Result<SharedTile> water = may_go_on(outcome) ? store_.read(tile) : outcome.error();
        if (water) refit.before = *water;
        if (!water) outcome = water.error();
    }
    return outcome ? Result<Pinned>(std::move(pinned)) : outcome.error();
}

void WaterSystem::follow(const Commit& commit, const Pinned& pinned) {
    for (const auto& [volume, box] : commit.rebased) {
        if (holds_water(volume))
            walls_[volume.id()] = volume.frame().to_world(volume.base().room());
    }
    // Tiles that come and go change how much of a river there is.
    const auto follow_tiles = [&] {
        for (const auto& rebased : commit.rebased)
            follow_rivers(rebased.volume, holds_water(rebased.volume));
    };
    if (!is_used()) {
        store_.forget_defaults();
        return follow_tiles();
    }
    const bool has_water = store_.refit(pinned);
    if (has_water && store_.grid().has_sea()) cut_off_sea(pinned);
    Rect tiles;
    for_each_changed(commit, store_.grid(), [&](TilePos tile, const Rect& /*columns*/) {
        tiles = tiles | Rect::of(tile);
        if (!pinned.contains(tile)) store_.doubt(Rect::of(tile));
        if (!store_.is_replica()) solver_.disturb(tile, has_water);
    });
    stream_.follow_ground(tiles, false);
    for (const auto& [volume, box] : commit.rebased) {
        if (holds_water(volume) && !box.empty()) follow_base(volume.frame().to_world(box.grown(1)));
    }
    follow_tiles();
    hand_on_changes();
}

void WaterSystem::cut_off_sea(const Pinned& pinned) {
    std::vector<CellRef> around;
    bool is_blocked = false;
    for (const auto& [tile, refit] : pinned) {
        const Result<SharedTile> water = store_.read(tile);
        if (!water) return;
        const Spans& spans = *(*water)->spans;
        is_blocked = is_blocked || has_blocked_sea(*refit.before->spans, spans, refit.columns);
        refit.columns.for_each([&, at = tile](int x, int z) {
            for (int cell = column_of(x, z); spans.has(cell); cell += tile_columns) {
                if (spans.is_sea(cell)) around.push_back({at, cell});
            }
        });
    }
    if (!is_blocked) return;
    Pouring pouring(store_, std::bind_front(&WaterSystem::is_closed, this));
    pouring.cut_off_sea(around);
    for (const auto& [tile, may_move] : std::move(pouring).finish(store_))
        solver_.disturb(tile, may_move);
}

void WaterSystem::follow(const VolumeState& volume, VolumeChange change) {
    const bool is_wall = change != VolumeChange::removed && holds_water(volume);
    const auto before = walls_.extract(volume.id());
    if (!is_wall && !before) return;
    if (is_wall) walls_[volume.id()] = volume.frame().to_world(volume.base().room());
    if (change == VolumeChange::added || change == VolumeChange::removed) is_setup_saved_ = false;
    const auto left = change == VolumeChange::added ? setup_.unloaded.extract(volume.name())
                                                    : decltype(setup_.unloaded)::node_type();
    follow_rivers(volume, is_wall);
    if (!is_used()) return store_.forget_defaults();
    if (left) follow_base(left.mapped());
    if (before) follow_base(before.mapped());
    if (is_wall) follow_base(walls_[volume.id()]);
    hand_on_changes();
}

void WaterSystem::follow_rivers(const VolumeView& volume, bool is_there) {
    if (store_.is_replica()) return;
    WaterDef water = is_there ? water_of_rivers(volume.base(), volume.frame()) : WaterDef{};
    const bool had_any = rivers_.erase(volume.name()) > 0;
    if (water.springs.empty() && !had_any) return;
    if (!water.springs.empty()) rivers_[volume.name()] = std::move(water);
    solver_.define(with_rivers(setup_.def));
}

WaterDef WaterSystem::with_rivers(WaterDef def) const {
    for (const auto& [name, water] : rivers_) {
        def.lakes.insert(def.lakes.end(), water.lakes.begin(), water.lakes.end());
        def.springs.insert(def.springs.end(), water.springs.begin(), water.springs.end());
        def.drains.insert(def.drains.end(), water.drains.begin(), water.drains.end());
    }
    return def;
}

void WaterSystem::follow_base(const Bounds& box) {
    const Rect tiles = store_.grid().columns_in(box).grown(2).tiles();
    store_.doubt(tiles);
    stream_.follow_ground(tiles, true);
    if (store_.is_replica()) return;
    solver_.disturb(tiles);
    for (const TilePos tile : store_.map().tiles_in(tiles)) solver_.disturb(tile, true);
}

Result<> WaterSystem::unload(VolumeId volume, const std::function<Result<>()>& call) {
    const VolumeState* state = store_.volumes().find(volume);
    if (state == nullptr || !holds_water(*state) || state->traits().is_object) return call();
    const std::string name = state->name();
    Bounds box = walls_.at(volume);
    for (WorldPos* corner : {&box.min, &box.max}) {
        for (double* part : {&corner->x, &corner->y, &corner->z})
            *part = std::clamp(*part, -max_coordinate, max_coordinate);
    }
    setup_.unloaded[name] = box;
    Result<> unloaded = call();
    if (!unloaded) setup_.unloaded.erase(name);
    return unloaded;
}

}  // namespace karst::detail
