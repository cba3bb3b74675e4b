#include "net/water_replica.hpp"

#include "net/protocol.hpp"
#include "water/water_codec.hpp"

namespace karst::detail {
namespace {

constexpr double shortest_blend = 0.1, longest_blend = 1;

SharedTile blended(const WaterTile& from, const WaterTile& to, double share) {
    auto tile = std::make_shared<WaterTile>(to);
    const auto rest = static_cast<float>(1 - share);
    const auto blend = [rest]<class T>(const std::vector<T>& start, std::vector<T>& values) {
        for (std::size_t i = 0; i < values.size(); ++i)
            values[i] =
                static_cast<T>(values[i] + static_cast<std::int32_t>(
                                               static_cast<float>(start[i] - values[i]) * rest));
    };
    blend(from.amount, tile->amount);
    for (std::size_t axis = 0; axis < 2; ++axis) blend(from.flow[axis], tile->flow[axis]);
    return tile;
}

}  // namespace

/// Queries on any thread add to them.
struct WaterReplica::Wishes {
    Error add(TilePos tile) {
        if (!are_answered)
            return {ErrorCode::not_loaded,
                    "the server sends the water there only to those near it"};
        const std::lock_guard lock(mutex);
        if (open.size() < max_water_fetches && unsent.size() < max_water_fetches &&
            open.insert(tile).second)
            unsent.push_back(tile);
        return {ErrorCode::not_loaded, "the water there has yet to come from the server"};
    }

    bool are_answered = true;
    std::mutex mutex;
    std::set<TilePos> open;
    std::vector<TilePos> unsent;
};

WaterReplica::WaterReplica(WaterSystem& water, bool may_fetch)
    : water_(water), wishes_(std::make_shared<Wishes>()) {
    wishes_->are_answered = may_fetch;
    water.store().follow_server();
    water.store().clear(water.store().grid());
    water.receive(WaterDef{}.cell_size, {}, {});
}

void WaterReplica::receive_state(ByteReader& in) {
    WaterDef def{.cell_size = in.real()};
    if (in.natural(1) != 0) def.sea_level = in.real();
    const WaterTotals totals = read_totals(in);
    if (!check_water(def)) in.fail();
    if (in.failed()) return;
    if (def.cell_size != water_.store().grid().cell) blends_.clear();
    if (totals.is_resting) finish();
    water_.receive(def.cell_size, def.sea_level, totals);
}

void WaterReplica::receive_tiles(ByteReader& in) {
    WaterStore& store = water_.store();
    while (!in.at_end() && !in.failed()) {
        const TilePos tile = read_tile_pos(in);
        const WaterForm form = in.choice(WaterForm::whole);
        const bool is_moving = form != WaterForm::none && in.natural(1) != 0;
        if (form >= WaterForm::levels) {
            const SharedRecord& record = store.map().find(tile);
            const SharedTile shown = record ? record->at_hand() : nullptr;
            if (form == WaterForm::levels && !shown) return in.fail();
            receive_levels(
                tile, read_levels(in, form == WaterForm::whole ? read_spans(in) : shown->spans),
                is_moving);
        } else {
            const auto wish = [wishes = wishes_, tile]() -> Result<SharedTile> {
                return wishes->add(tile);
            };
            blends_.erase(tile);
            store.set(tile, form == WaterForm::none
                                ? nullptr
                                : std::make_shared<TileRecord>(read_summary(in), wish, is_moving));
        }
        const std::lock_guard lock(wishes_->mutex);
        wishes_->open.erase(tile);
    }
}

void WaterReplica::receive_levels(TilePos tile, SharedTile water, bool is_moving) {
    const SharedRecord& record = water_.store().map().find(tile);
    const SharedTile shown = record ? record->at_hand() : nullptr;
    const auto last = blends_.find(tile);
    // It takes as long as the last version did to be replaced.
    const double seconds = last != blends_.end() && is_moving ? now_ - last->second.start : 0;
    const bool blends = shown && shown->spans == water->spans && (is_moving || record->is_moving());
    blends_[tile] = {blends ? shown : nullptr, water, is_moving, now_,
                     std::clamp(seconds, shortest_blend, longest_blend)};
    if (!blends)
        water_.store().set(tile, std::make_shared<TileRecord>(std::move(water), is_moving));
}

void WaterReplica::update(double seconds) {
    if (seconds > 0 && std::isfinite(seconds)) now_ += seconds;
    for (auto it = blends_.begin(); it != blends_.end();) {
        auto& [tile, blend] = *it;
        const double share = blend.seconds > 0 ? (now_ - blend.start) / blend.seconds : 1;
        if (blend.from && share < 1) {
            water_.store().set(
                tile, std::make_shared<TileRecord>(blended(*blend.from, *blend.to, share), true));
        } else if (std::exchange(blend.from, nullptr)) {
            water_.store().set(tile, std::make_shared<TileRecord>(blend.to, blend.is_moving));
        }
        it = blend.from || blend.is_moving ? std::next(it) : blends_.erase(it);
    }
}

void WaterReplica::finish() {
    for (auto& [tile, blend] : blends_) blend.seconds = 0;
    update(0);
}

std::optional<Bytes> WaterReplica::take_fetches() {
    const std::lock_guard lock(wishes_->mutex);
    if (wishes_->unsent.empty()) return {};
    ByteWriter out = message(ToServer::fetch_water);
    for (const TilePos tile : std::exchange(wishes_->unsent, {})) write_tile_pos(out, tile);
    return out.take();
}

bool WaterReplica::is_fetching() const {
    const std::lock_guard lock(wishes_->mutex);
    return !wishes_->open.empty();
}

}  // namespace karst::detail
