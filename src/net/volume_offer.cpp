#include "net/volume_offer.hpp"

#include "ground/map_parts.hpp"
#include "ground/terrain_formulas.hpp"

namespace karst::detail {
namespace {

void write_flags(ByteWriter& out, const std::vector<bool>& flags) {
    Bytes bits((flags.size() + 7) / 8);
    for (std::size_t i = 0; i < flags.size(); ++i) {
        if (flags[i]) bits[i / 8] |= std::byte{1} << i % 8;
    }
    out.natural(flags.size()).raw(bits);
}

std::vector<bool> read_flags(ByteReader& in) {
    std::vector<bool> flags(static_cast<std::size_t>(in.natural(1 << 17)));
    const ByteView bits = in.raw((flags.size() + 7) / 8);
    for (std::size_t i = 0; i < flags.size() && !in.failed(); ++i)
        flags[i] = (bits[i / 8] >> i % 8 & std::byte{1}) != std::byte{0};
    return flags;
}

/// Of a change of one setting. From `shared_start` on, it says how much of the value stays.
constexpr std::size_t setting_removed = 0, shared_start = 1;

/// The parts of an offer that it has.
constexpr unsigned with_edits = 1, with_sculpting = 2, with_generator = 4, with_map = 8;

void write_setting_changes(ByteWriter& out, const Settings& before, const Settings& now) {
    ByteWriter changes;
    std::size_t count = 0, number = 0;
    for (const auto& [key, old] : before) {
        ++number;
        const auto found = now.find(key);
        if (found != now.end() && found->second == old) continue;
        ++count;
        if (found == now.end()) {
            changes.natural(number).natural(setting_removed);
            continue;
        }
        const std::string_view value = found->second;
        const auto same = std::ranges::mismatch(value, old).in1 - value.begin();
        changes.natural(number).natural(shared_start + same).text(value.substr(same));
    }
    for (const auto& [key, value] : now) {
        if (before.contains(key)) continue;
        ++count;
        changes.natural(0).text(key).text(value);
    }
    out.natural(count).raw(changes.bytes());
}

void read_setting_changes(ByteReader& in, Settings& settings) {
    std::vector<std::string> keys;
    for (const auto& [key, value] : settings) keys.push_back(key);
    for (std::size_t left = in.count(); left > 0 && !in.failed(); --left) {
        const auto number = static_cast<std::size_t>(in.natural(keys.size()));
        const std::string key = number > 0 ? keys[number - 1] : in.text();
        std::string& value = settings[key];
        const std::size_t change =
            number > 0 ? static_cast<std::size_t>(in.natural(shared_start + value.size()))
                       : shared_start;
        if (change == setting_removed) {
            settings.erase(key);
        } else {
            value = value.substr(0, change - shared_start) + in.text();
        }
    }
}

}  // namespace

void OfferCodec::write(ByteWriter& out, const VolumeOffer& offer) {
    out.integer(offer.id.value - std::exchange(last_id_, offer.id.value));
    const std::array now{offer.definition.ground, offer.definition.rules, offer.tool};
    for (std::size_t i = 0; i < now.size(); ++i) write_setting_changes(out, last_[i], now[i]);
    last_ = now;
    const auto flag = [](bool has, unsigned part) { return has ? part : 0U; };
    out.natural(flag(offer.has_edits, with_edits) | flag(!offer.sculpting.empty(), with_sculpting) |
                flag(!offer.generator_check.empty(), with_generator) |
                flag(offer.map.has_value(), with_map));
    if (!offer.sculpting.empty()) out.text(offer.sculpting);
    if (!offer.generator_check.empty()) out.text(offer.generator_check);
    if (!offer.map) return;
    out.natural(offer.map->columns).natural(offer.map->rows).text(offer.map->name);
    if (!last_[0].contains("spline")) return;
    out.natural(offer.map->survey.size());
    for (const double height : offer.map->survey) out.real(height);
}

VolumeOffer OfferCodec::read(ByteReader& in) {
    last_id_ += in.integer(UINT32_MAX);
    for (Settings& settings : last_) read_setting_changes(in, settings);
    const std::uint64_t has = in.natural(2 * with_map - 1);
    VolumeOffer offer{.id = {static_cast<std::uint32_t>(last_id_)},
                      .definition = {last_[0], last_[1]},
                      .sculpting = (has & with_sculpting) != 0 ? in.text() : "",
                      .generator_check = (has & with_generator) != 0 ? in.text() : "",
                      .tool = last_[2],
                      .has_edits = (has & with_edits) != 0};
    if (last_id_ <= 0 || last_id_ > UINT32_MAX || last_[0].contains("sculpting")) in.fail();
    if ((has & with_map) == 0) return offer;
    const auto side = [&] { return static_cast<int>(in.natural(Heightmap::max_side)); };
    offer.map = {side(), side(), in.text()};
    if (!last_[0].contains("heightmap") || offer.map->columns < 2 || offer.map->rows < 2) in.fail();
    if (!last_[0].contains("spline")) return offer;
    offer.map->survey.resize(static_cast<std::size_t>(in.natural(Spline::max_points)));
    for (double& height : offer.map->survey) {
        height = in.real();
        if (!(std::abs(height) <= max_coordinate)) in.fail();
    }
    return offer;
}

void write_need(ByteWriter& out, const AssetRequest& need) {
    write_flags(out.natural(need.id.value), need.assets);
    write_flags(out, need.cached_parts);
    out.natural(static_cast<std::uint64_t>(need.sculpting));
}

AssetRequest read_need(ByteReader& in) {
    return {read_id<VolumeId>(in), read_flags(in), read_flags(in),
            in.choice(AssetRequest::Sculpting::cached)};
}

const Heightmap* parted_map_of(const VolumeState& volume) {
    const auto* terrain = std::get_if<Terrain>(&volume.def().base);
    // A formula's bounds and its values must rest on the same heights, so it gets them whole.
    return terrain != nullptr && terrain->heightmap && goes_in_parts(*terrain->heightmap) &&
                   !has_formulas(*terrain)
               ? terrain->heightmap.get()
               : nullptr;
}

}  // namespace karst::detail
