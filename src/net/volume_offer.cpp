#include "net/volume_offer.hpp"

#include "ground/map_parts.hpp"

namespace karst::detail {
namespace {

void write_flags(ByteWriter& out, const std::vector<bool>& flags) {
    Bytes bits((flags.size() + 7) / 8);
    for (std::size_t i = 0; i < flags.size(); ++i) bits[i / 8] |= std::byte{flags[i]} << i % 8;
    out.natural(flags.size()).raw(bits);
}

std::vector<bool> read_flags(ByteReader& in) {
    std::vector<bool> flags(in.natural(1 << 17));
    const ByteView bits = in.raw((flags.size() + 7) / 8);
    for (std::size_t i = 0; i < flags.size() && !in.failed(); ++i)
        flags[i] = (bits[i / 8] >> i % 8 & std::byte{1}) != std::byte{0};
    return flags;
}

}  // namespace

void write_offer(ByteWriter& out, const VolumeOffer& offer) {
    write_settings(out.natural(offer.id.value), offer.definition.ground);
    write_settings(out, offer.definition.rules);
    out.text(offer.sculpting)
        .text(offer.generator_check)
        .natural(offer.map ? offer.map->columns : 0);
    if (offer.map) out.natural(offer.map->rows).text(offer.map->name);
}

VolumeOffer read_offer(ByteReader& in) {
    VolumeOffer offer{.id = read_id<VolumeId>(in),
                      .definition = {read_settings(in), read_settings(in)},
                      .sculpting = in.text(),
                      .generator_check = in.text()};
    if (!offer.id || offer.definition.ground.contains("sculpting")) in.fail();
    const auto columns = static_cast<int>(in.natural(Heightmap::max_side));
    if (columns == 0) return offer;
    offer.map = {columns, static_cast<int>(in.natural(Heightmap::max_side)), in.text()};
    if (!offer.definition.ground.contains("heightmap") || columns < 2 || offer.map->rows < 2)
        in.fail();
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
    return terrain != nullptr && terrain->heightmap && goes_in_parts(*terrain->heightmap)
               ? terrain->heightmap.get()
               : nullptr;
}

}  // namespace karst::detail
