#include "water/water_saves.hpp"

#include "core/bounds.hpp"
#include "volume/saved_state.hpp"
#include "water/water_codec.hpp"

namespace karst::detail {
namespace {

const std::string setup_key = "water/setup", totals_key = "water/totals";
const std::string summary_prefix = "water/summary/";

/// Metres from a viewer within which tiles are kept in memory.
constexpr double kept_distance = 64;
constexpr double review_interval = 1, retry_interval = 0.05;
/// With no storage each is packed, which takes about 0.2 ms.
constexpr int most_packed = 8;

std::string key_of(const std::string& prefix, TilePos tile) {
    ByteWriter out;
    write_tile_pos(out, tile);
    return prefix + text_in(out.bytes());
}

std::string water_key(TilePos tile) { return key_of(paged_prefix + "water/", tile); }

Bytes packed(const WaterTile& tile) {
    ByteWriter out;
    write_spans(out, *tile.spans);
    write_levels(out, tile, true);
    return out.take();
}

/// Null if the bytes are damaged.
SharedTile unpacked(ByteView bytes) {
    ByteReader in(bytes);
    const SharedTile tile = read_levels(in, read_spans(in));
    return in.done() ? tile : nullptr;
}

SaveEvent lost_water(const std::string& what) {
    return {SaveEvent::Kind::damaged, {}, damaged_save(what + " cannot be read").message};
}

std::int64_t memory_of(const WaterTile& tile) {
    constexpr std::int64_t bytes_in_cell = 3 * sizeof(Height) + 3;
    return tile.spans->cells() * bytes_in_cell;
}

}  // namespace

WaterSaves::Loaded WaterSaves::load() {
    const SavedState& records = saver_.records().all();
    const auto setup = records.find(setup_key);
    if (setup == records.end()) return {};
    ByteReader in(setup->second);
    Loaded loaded{WaterSetup{read_water_def(in), read_water_def(in), in.fixed()}};
    for (std::size_t left = in.count(); left > 0 && !in.failed(); --left) {
        Bounds& box = loaded.setup->unloaded[in.text()];
        box = {{in.real(), in.real(), in.real()}, {in.real(), in.real(), in.real()}};
        if (!check(box)) in.fail();
    }
    if (!in.done()) {
        store_.volumes().pager().report(lost_water("the water's settings"));
        return {};
    }
    store_.clear({loaded.setup->def.cell_size, loaded.setup->def.sea_level});
    load_tiles();
    if (const auto totals = records.find(totals_key); totals != records.end()) {
        in = ByteReader(saved_totals_ = totals->second);
        WaterTotals stored = read_totals(in);
        stored.fell_out +=
            std::exchange(stored.amount, store_.totals().amount) - store_.totals().amount;
        store_.totals() = stored;
        while (!in.at_end()) loaded.awake.push_back(read_tile_pos(in));
    }
    static_cast<void>(store_.take_changes());
    return loaded;
}

void WaterSaves::load_tiles() {
    const SavedState& records = saver_.records().all();
    for (auto it = records.lower_bound(summary_prefix);
         it != records.end() && it->first.starts_with(summary_prefix); ++it) {
        ByteReader name(bytes_of(it->first).subspan(summary_prefix.size())), in(it->second);
        const TilePos tile = read_tile_pos(name);
        const TileSummary summary = read_summary(in);
        if (name.done() && in.done()) {
            store_.set(tile, std::make_shared<TileRecord>(summary, loader_of(tile)));
        } else {
            store_.volumes().pager().report(lost_water("a tile of water"));
        }
    }
    needs_review_ = true;
}

TileRecord::Loader WaterSaves::loader_of(TilePos tile) const {
    // One that is taken over from another shard is not yet under this one's key.
    const SaveBatch::Records& unsaved = saver_.records().unsaved();
    const auto taken = unsaved.find(water_key(tile));
    return [source = store_.volumes().pager().source(),
            key = record_key(saver_.shard(), water_key(tile)),
            bytes = taken != unsaved.end() ? taken->second : nullptr]() -> Result<SharedTile> {
        const Result<Blob> blob =
            bytes ? Blob{Blob::State::sound, {}, bytes->get()} : source->read(key, nullptr);
        if (!blob) return blob.error();
        if (SharedTile water = blob->state == Blob::State::sound ? unpacked(blob->bytes) : nullptr)
            return water;
        source->report(lost_water("a tile of water"));
        return SharedTile(std::make_shared<WaterTile>(std::make_shared<Spans>()));
    };
}

void WaterSaves::save(const WaterSetup& setup) {
    ByteWriter out;
    write_water_def(out, setup.of_layout);
    write_water_def(out, setup.def);
    out.fixed(setup.ground).natural(setup.unloaded.size());
    for (const auto& [name, box] : setup.unloaded) {
        out.text(name);
        for (const WorldPos corner : {box.min, box.max})
            out.real(corner.x).real(corner.y).real(corner.z);
    }
    saver_.set_record(setup_key, out.take());
}

void WaterSaves::save(const TileChanges& changes, std::span<const TilePos> awake) {
    needs_review_ = needs_review_ || !changes.empty();
    if (!saver_.is_durable()) return;
    const auto later = [](std::function<Bytes()> make) {
        return std::make_shared<const Lazy<Bytes>>(std::move(make));
    };
    for (const auto& [tile, before] : changes) {
        const SharedRecord& record = store_.map().find(tile);
        const auto summary = [record] {
            ByteWriter out;
            write_summary(out, record->summary());
            return out.take();
        };
        saver_.write_record(key_of(summary_prefix, tile), record ? later(summary) : nullptr);
        saver_.write_record(
            water_key(tile),
            record ? later([record] { return packed(*record->at_hand()); }) : nullptr);
    }
    ByteWriter out;
    write_totals(out, store_.totals());
    for (const TilePos tile : awake) write_tile_pos(out, tile);
    if (out.bytes() != saved_totals_) saver_.set_record(totals_key, saved_totals_ = out.take());
}

void WaterSaves::update(double seconds, const Viewers& viewers,
                        const std::function<bool(TilePos)>& in_use) {
    until_review_ -= seconds;
    if (until_review_ > 0 || !(needs_review_ || viewers.revision() != viewers_revision_)) return;
    viewers_revision_ = viewers.revision();
    needs_review_ = false;
    until_review_ = review_interval;
    const WaterGrid& grid = store_.grid();
    std::set<TilePos> near;
    for (const auto& [id, viewer] : viewers.all()) {
        const double distance = std::min(viewer.detail_distance + grid.tile_size(), kept_distance);
        for (const TilePos tile : store_.map().tiles_in(
                 grid.columns_in(bounds_around(viewer.position, distance)).tiles()))
            near.insert(tile);
    }
    for (const TilePos tile : near) needs_review_ = !store_.peek(tile) || needs_review_;

    std::int64_t memory = 0;
    std::vector<TilePos> idle;
    for (const TilePos tile : store_.map().tiles()) {
        const SharedTile water = store_.map().find(tile)->at_hand();
        if (!water || near.contains(tile) || in_use(tile)) continue;
        memory += memory_of(*water);
        if (memory > budget_) idle.push_back(tile);
    }
    for (std::size_t i = 0; i < idle.size(); ++i) {
        const bool has_time = saver_.is_durable() || i < most_packed;
        if (!has_time) until_review_ = retry_interval;
        needs_review_ = !has_time || !evict(idle[i]) || needs_review_;
    }
}

bool WaterSaves::evict(TilePos tile) {
    if (saver_.records().unsaved().contains(water_key(tile))) return false;
    const SharedRecord record = store_.map().find(tile);
    TileRecord::Loader loader = loader_of(tile);
    if (!saver_.is_durable())
        loader = [bytes = packed(*record->at_hand())]() -> Result<SharedTile> {
            return unpacked(bytes);
        };
    store_.exchange(tile, std::make_shared<TileRecord>(record->summary(), std::move(loader)));
    return true;
}

}  // namespace karst::detail
