#include "net/water_replicator.hpp"

#include "core/bounds.hpp"
#include "water/water_codec.hpp"

namespace karst::detail {
namespace {

constexpr double state_interval = 0.5, summary_interval = 1;
constexpr std::size_t summary_message_bytes = 1000;
/// Tiles that a client keeps because it has asked for them.
constexpr std::size_t most_fetched = 256;
/// Tiles from the player, in small cells.
constexpr double furthest_whole = 10;
/// While both wait, whole tiles get so many times the bytes of summaries.
constexpr double near_share = 3;

Bytes state_of(const WaterDef& def, const WaterTotals& totals) {
    ByteWriter out = message(ToClient::water_state);
    out.real(def.cell_size).natural(def.sea_level ? 1 : 0);
    if (def.sea_level) out.real(*def.sea_level);
    write_totals(out, totals);
    return out.take();
}

}  // namespace

WaterReplicator::WaterReplicator(WaterPublisher& publisher, const Recipient& client)
    : publisher_(publisher),
      client_(client),
      state_(state_of({}, {})),
      credit_(client.def.bytes_per_second * client.def.join_burst / 4) {}

double WaterReplicator::distance_to(TilePos tile) const {
    double distance = grid_.distance_to(tile, client_.player.position);
    for (const Sphere& interest : client_.player.interests) {
        const double own = grid_.distance_to(tile, interest.centre);
        if (own <= interest.radius) distance = std::min(distance, own);
    }
    return distance;
}

// One that it has stays a while longer, so that walking to and fro sends nothing.
bool WaterReplicator::wants_whole(TilePos tile) const {
    const double range = std::min(client_.def.detail_distance, furthest_whole * grid_.tile_size());
    return distance_to(tile) <= range + (whole_.contains(tile) ? 2 * grid_.tile_size() : 0) ||
           std::ranges::count(fetched_, tile) > 0;
}

void WaterReplicator::owe(TilePos tile) {
    if (wants_whole(tile)) {
        near_.try_emplace(tile, Debt{++serial_, now_});
    } else if (in_far_.insert(tile).second) {
        far_.emplace_back(tile, ++serial_);
    }
}

void WaterReplicator::mark(std::span<const TilePos> tiles) {
    if (!centres_) return;
    for (const TilePos tile : tiles) owe(tile);
}

void WaterReplicator::fetch(TilePos tile) {
    if (!wants_whole(tile)) fetched_.push_back(tile);
    if (!whole_.contains(tile) && publisher_.record(tile)) owe(tile);
    if (fetched_.size() <= most_fetched) return;
    const TilePos oldest = fetched_.front();
    fetched_.pop_front();
    if (wants_whole(oldest)) return;
    if (near_.erase(oldest) > 0 || whole_.contains(oldest)) owe(oldest);
}

void WaterReplicator::follow_player() {
    const WaterMap& map = publisher_.water().store().map();
    if (map.grid() != grid_) {
        send_state();
        if (map.grid().cell != grid_.cell) whole_.clear();
        grid_ = map.grid();
        centres_.reset();
    }
    std::vector<Sphere> spheres = client_.player.interests;
    spheres.push_back({client_.player.position,
                       std::min(client_.def.detail_distance, furthest_whole * grid_.tile_size())});
    // In quarters of a tile, so that what is within range is soon found to be.
    std::vector<TilePos> centres;
    centres.reserve(spheres.size());
    for (const Sphere& sphere : spheres)
        centres.push_back(grid_.tile_at(WorldPos{} + (sphere.centre - WorldPos{}) * 4));
    if (centres == centres_) return;
    if (!std::exchange(centres_, std::move(centres))) {
        std::vector<TilePos> all = map.tiles();
        std::ranges::stable_sort(all, {}, [&](TilePos tile) { return distance_to(tile); });
        mark(all);
    }
    for (const Sphere& sphere : spheres) {
        publisher_.water().survey(sphere.centre);
        for (const TilePos tile :
             map.tiles_in(grid_.columns_in(bounds_around(sphere.centre, sphere.radius)).tiles())) {
            if (!whole_.contains(tile) && wants_whole(tile)) owe(tile);
        }
    }
    for (const auto& [tile, spans] : whole_) {
        if (!wants_whole(tile)) owe(tile);
    }
}

void WaterReplicator::send(bool hurry, const Deadline& deadline) {
    const double rate = client_.def.bytes_per_second / 2;
    credit_ = std::max(credit_, std::min(credit_ + (client_.now - now_) * rate, rate / 4));
    now_ = client_.now;
    follow_player();
    std::vector<std::pair<double, TilePos>> turns;
    turns.reserve(near_.size());
    for (const auto& [tile, debt] : near_)
        turns.emplace_back((now_ - debt.since + 0.1) / (distance_to(tile) + grid_.tile_size()),
                           tile);
    std::ranges::sort(turns);
    const bool sends_far = hurry || now_ >= summaries_sent_at_ + summary_interval;
    for (bool is_first = true; credit_ > 0 && (is_first || !deadline.passed()); is_first = false) {
        const bool has_far = sends_far && !far_.empty();
        if ((!has_far && turns.empty()) || !client_.connection.has_room()) break;
        if (has_far && (turns.empty() || far_lead_ < 0)) {
            send_summaries();
        } else {
            send_tile(turns.back().second);
            turns.pop_back();
        }
    }
    if (now_ >= state_sent_at_ + state_interval) send_state();
}

void WaterReplicator::send_state() {
    WaterTotals totals = publisher_.water().totals();
    totals.is_resting = totals.is_resting && is_idle();
    Bytes state = state_of(publisher_.water().def(), totals);
    if (state == state_) return;
    state_ = std::move(state);
    state_sent_at_ = now_;
    client_.connection.bulk(state_);
}

void WaterReplicator::send_tile(TilePos tile) {
    const SharedRecord record = publisher_.record(tile);
    const WaterPublisher::Encoded* encoded = record ? publisher_.encoded(tile) : nullptr;
    if (record && encoded == nullptr) return;
    near_.erase(tile);
    ByteWriter out = message(ToClient::water_tiles);
    write_tile_pos(out, tile);
    if (!record) {
        whole_.erase(tile);
        return post(out.natural(static_cast<std::uint64_t>(WaterForm::none)), -1);
    }
    const auto [known, is_new] = whole_.try_emplace(tile);
    const bool has_spans =
        std::exchange(known->second, encoded->spans_hash) == encoded->spans_hash && !is_new;
    out.natural(static_cast<std::uint64_t>(has_spans ? WaterForm::levels : WaterForm::whole));
    out.natural(record->is_moving() ? 1 : 0)
        .raw(has_spans ? ByteView() : encoded->spans)
        .raw(encoded->levels);
    post(out, -1);
}

void WaterReplicator::send_summaries() {
    ByteWriter out = message(ToClient::water_tiles);
    while (!far_.empty() && out.bytes().size() < summary_message_bytes) {
        const auto [tile, serial] = far_.front();
        far_.pop_front();
        in_far_.erase(tile);
        if (wants_whole(tile)) {
            near_.try_emplace(tile, Debt{serial, now_});
            continue;
        }
        whole_.erase(tile);
        const SharedRecord record = publisher_.record(tile);
        write_tile_pos(out, tile);
        out.natural(static_cast<std::uint64_t>(record ? WaterForm::summary : WaterForm::none));
        if (record) write_summary(out.natural(record->is_moving() ? 1 : 0), record->summary());
    }
    if (far_.empty()) summaries_sent_at_ = now_;
    post(out, near_share);
}

void WaterReplicator::post(ByteWriter& out, double weight) {
    const auto bytes = static_cast<double>(out.bytes().size());
    credit_ -= bytes;
    far_lead_ = std::clamp(far_lead_ + bytes * weight, -4.0 * summary_message_bytes,
                           4.0 * summary_message_bytes);
    // A tile of many layers may be longer than a message.
    for (LargeMessage large{std::make_shared<const Bytes>(out.take())}; !large.is_sent();)
        client_.connection.bulk(large, LargeMessageSlot::water);
}

bool WaterReplicator::owes(Serial through) const {
    return (!far_.empty() && far_.front().second <= through) ||
           std::ranges::any_of(near_, [&](const auto& it) { return it.second.serial <= through; });
}

}  // namespace karst::detail
