#include "net/water_publisher.hpp"

#include "core/hash.hpp"
#include "water/water_codec.hpp"

namespace karst::detail {
namespace {

/// Moving water is sent again when it has changed by so much, after so many seconds.
constexpr Height large_rise = cell_units / 24, small_rise = cell_units / 128;
constexpr double large_rise_delay = 0.1, small_rise_delay = 2;
constexpr double version_lifetime = 5;

}  // namespace

void WaterPublisher::follow(const TileChanges& changes) {
    for (const auto& [tile, before] : changes) changed_.insert(tile);
}

bool WaterPublisher::is_worth_sending(const Version& last, const TileRecord& now) const {
    const double age = now_ - last.time;
    if (age < large_rise_delay - 1e-6) return false;
    const SharedTile before = last.record->at_hand(), after = now.at_hand();
    const Height least = age < small_rise_delay ? large_rise : small_rise;
    return !before || !after ||
           largest_change(*before, *after, Rect::whole_tile(), least / 8) >= least;
}

std::vector<TilePos> WaterPublisher::update(double now) {
    now_ = now;
    std::vector<TilePos> due;
    for (auto it = changed_.begin(); it != changed_.end();) {
        const SharedRecord& record = water_.store().map().find(*it);
        const auto last = versions_.find(*it);
        if (record && record->is_moving() && last != versions_.end() &&
            !is_worth_sending(last->second, *record)) {
            ++it;
            continue;
        }
        if (record) {
            Version& version = versions_[*it];
            version.record = record;
            version.time = now;
            version.encoded.levels.clear();
        } else {
            versions_.erase(*it);
        }
        due.push_back(*it);
        it = changed_.erase(it);
    }
    std::erase_if(versions_, [&](const auto& it) {
        return now - it.second.time > version_lifetime && !it.second.record->is_moving() &&
               !changed_.contains(it.first);
    });
    return due;
}

SharedRecord WaterPublisher::record(TilePos tile) {
    const auto found = versions_.find(tile);
    return found != versions_.end() ? found->second.record : water_.store().map().find(tile);
}

const WaterPublisher::Encoded* WaterPublisher::encoded(TilePos tile) {
    Version& version = versions_.try_emplace(tile, Version{record(tile), now_}).first->second;
    if (!version.encoded.levels.empty()) return &version.encoded;
    SharedTile water = version.record->at_hand();
    if (const Result<SharedTile> read = water ? water : water_.store().peek(tile)) water = *read;
    if (!water) return nullptr;
    ByteWriter out;
    if (std::exchange(version.spans, water->spans) != water->spans) {
        write_spans(out, *water->spans);
        version.encoded.spans = std::exchange(out, {}).take();
        version.encoded.spans_hash = hash_bytes(version.encoded.spans);
    }
    write_levels(out, *water, !version.record->is_moving());
    version.encoded.levels = out.take();
    return &version.encoded;
}

}  // namespace karst::detail
