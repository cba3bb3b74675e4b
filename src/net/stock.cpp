#include "net/stock.hpp"

#include <algorithm>

#include "field/chunk_codec.hpp"
#include "ground/map_parts.hpp"
#include "persist/edits_codec.hpp"

namespace karst::detail {
namespace {

/// Each keeps its chunk alive, so this is about 16 MB.
constexpr std::size_t max_stocked_chunks = 2048;

}  // namespace

Offer Stock::offer_of(const VolumeState& volume) {
    Offer offer{volume.id(), volume.blueprint().stored};
    Settings& ground = offer.definition.ground;
    if (auto sculpting = ground.extract("sculpting")) offer.sculpting = sculpting.mapped();
    const Heightmap* map = parted_map_of(volume);
    if (map == nullptr) return offer;
    OfVolume& own = volumes_[volume.id()];
    if (!own.rough)
        own.rough_name =
            name_of(own.rough.emplace(std::make_shared<const Heightmap>(rough_copy(*map))));
    offer.map = {map->columns, map->rows, std::exchange(ground["heightmap"], own.rough_name)};
    return offer;
}

Stock::Shared Stock::asset(const VolumeState& volume, const std::string& name) {
    OfVolume& own = volumes_[volume.id()];
    Shared& bytes = own.assets[name];
    if (bytes) return bytes;
    ByteWriter out = message(ToClient::asset);
    write_asset(out, name == own.rough_name ? *own.rough : volume.blueprint().assets.at(name));
    return bytes = std::make_shared<const Bytes>(out.take());
}

const Bytes& Stock::encoded(const VolumeState& volume, int level, ChunkPos position,
                            const ChunkRef& chunk) {
    if (chunks_.size() >= max_stocked_chunks) chunks_.clear();
    auto& [known, bytes] = chunks_[{volume.id(), level, position}];
    if (std::exchange(known, chunk) == chunk) return bytes;
    ByteWriter out;
    write_chunk(out, *chunk, volume.palette());
    return bytes = out.take();
}

bool Stock::is_authored(const VolumeState& volume, ChunkPos position, ByteView bytes) {
    auto& authored = volumes_[volume.id()].authored;
    if (!authored) {
        auto index = index_edits(*volume.def().sculpting, volume);
        authored = index ? *std::move(index) : std::map<ChunkPos, ByteView>{};
    }
    const auto found = authored->find(position);
    return found != authored->end() && std::ranges::equal(found->second, bytes);
}

}  // namespace karst::detail
