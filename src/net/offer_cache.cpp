#include "net/offer_cache.hpp"

#include <algorithm>

#include "ground/fragment_base.hpp"
#include "ground/map_parts.hpp"
#include "ground/spline_base.hpp"
#include "net/generator_check.hpp"
#include "persist/edits_codec.hpp"
#include "save/settings.hpp"
#include "save/stored_layout.hpp"

namespace karst::detail {

VolumeOffer OfferCache::offer_of(const VolumeState& volume) {
    VolumeOffer offer{volume.id(), volume.checked_def().stored};
    offer.tool = changed_settings(volume.def().tool);
    offer.has_edits = volume.chunks().is_stored() || volume.chunks().revision() > 0;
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
    if (const SplineBase* splines = splines_of(volume.base()))
        offer.map->survey = splines->survey();
    return offer;
}

OfferCache::Shared OfferCache::asset(const VolumeState& volume, const std::string& name) {
    OfVolume& own = volumes_[volume.id()];
    Shared& bytes = own.assets[name];
    if (bytes) return bytes;
    ByteWriter out = message(ToClient::asset);
    write_asset(out, name == own.rough_name ? *own.rough : volume.checked_def().assets.at(name));
    return bytes = std::make_shared<const Bytes>(out.take());
}

bool OfferCache::is_authored(const VolumeState& volume, ChunkPos position, ByteView bytes) {
    auto& authored = volumes_[volume.id()].authored;
    if (!authored) {
        auto index = index_edits(*volume.def().sculpting, volume);
        authored = index ? *std::move(index) : std::map<ChunkPos, ByteView>{};
    }
    const auto found = authored->find(position);
    return found != authored->end() && std::ranges::equal(found->second, bytes);
}

}  // namespace karst::detail
