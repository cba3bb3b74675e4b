#include "net/encoded_chunk_cache.hpp"

#include <algorithm>

#include "field/chunk_codec.hpp"
#include "ground/fragment_base.hpp"
#include "ground/map_parts.hpp"
#include "net/generator_check.hpp"
#include "persist/edits_codec.hpp"
#include "save/stored_layout.hpp"

namespace karst::detail {
namespace {

constexpr std::size_t max_cached_bytes = 32 << 20;

}  // namespace

VolumeOffer EncodedChunkCache::offer_of(const VolumeState& volume) {
    VolumeOffer offer{volume.id(), volume.checked_def().stored};
    Settings& ground = offer.definition.ground;
    if (auto sculpting = ground.extract("sculpting")) offer.sculpting = sculpting.mapped();
    if (volume.traits().has_parent && ground[voxels_key].empty()) {
        std::string& voxels = volumes_[volume.id()].voxels;
        if (voxels.empty())
            voxels = static_cast<const FragmentBase&>(volume.base()).encode(volume.palette());
        ground[voxels_key] = voxels;
    }
    OfVolume& own = volumes_[volume.id()];
    if (own.generator_check.empty()) own.generator_check = generator_check_of(volume);
    offer.generator_check = own.generator_check;
    const Heightmap* map = parted_map_of(volume);
    if (map == nullptr) return offer;
    if (!own.rough)
        own.rough_name =
            name_of(own.rough.emplace(std::make_shared<const Heightmap>(rough_copy(*map))));
    offer.map = {map->columns, map->rows, std::exchange(ground["heightmap"], own.rough_name)};
    return offer;
}

EncodedChunkCache::Shared EncodedChunkCache::asset(const VolumeState& volume,
                                                   const std::string& name) {
    OfVolume& own = volumes_[volume.id()];
    Shared& bytes = own.assets[name];
    if (bytes) return bytes;
    ByteWriter out = message(ToClient::asset);
    write_asset(out, name == own.rough_name ? *own.rough : volume.checked_def().assets.at(name));
    return bytes = std::make_shared<const Bytes>(out.take());
}

std::optional<ByteView> EncodedChunkCache::encoded(const VolumeState& volume, LevelPos at,
                                                   const Deadline& deadline) {
    if (chunk_bytes_ > max_cached_bytes) forget_chunks();
    auto& chunks = volumes_[volume.id()].chunks;
    if (const auto found = chunks.find(at); found != chunks.end()) return found->second;

    if (!volume.coarse_levels().fetch(at.level, voxels_of(at.position), deadline)) return {};
    const ChunkRef chunk = volume.coarse_levels().find(at.level, at.position);
    ByteWriter out;
    if (chunk) write_chunk(out, *chunk, volume.palette());
    chunk_bytes_ += entry_bytes + out.bytes().size();
    return chunks[at] = out.bytes();
}

void EncodedChunkCache::forget(VolumeId volume, LevelPos chunk) {
    const auto found = volumes_.find(volume);
    if (found == volumes_.end()) return;
    if (const auto gone = found->second.chunks.extract(chunk))
        chunk_bytes_ -= entry_bytes + gone.mapped().size();
}

void EncodedChunkCache::forget_chunks() {
    for (auto& [id, own] : volumes_) own.chunks.clear();
    chunk_bytes_ = 0;
}

bool EncodedChunkCache::is_authored(const VolumeState& volume, ChunkPos position, ByteView bytes) {
    auto& authored = volumes_[volume.id()].authored;
    if (!authored) {
        auto index = index_edits(*volume.def().sculpting, volume);
        authored = index ? *std::move(index) : std::map<ChunkPos, ByteView>{};
    }
    const auto found = authored->find(position);
    return found != authored->end() && std::ranges::equal(found->second, bytes);
}

}  // namespace karst::detail
