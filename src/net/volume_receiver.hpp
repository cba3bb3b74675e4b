#pragma once

#include <map>
#include <memory>
#include <optional>

#include "ground/map_parts.hpp"
#include "net/asset_cache.hpp"
#include "net/volume_offer.hpp"
#include "persist/volume_loader.hpp"

namespace karst::detail {

/// Makes a client's volumes from the server's offers and assets, and from its cache.
class VolumeReceiver {
public:
    /// `server` is its identity.
    VolumeReceiver(VolumeSet& volumes, Committer commit, VolumeLoader& loader, AssetCache& cache,
                   std::string server, std::shared_ptr<ChunkWishes> wishes)
        : volumes_(volumes),
          commit_(std::move(commit)),
          loader_(loader),
          cache_(cache),
          server_(std::move(server)),
          wishes_(std::move(wishes)) {}

    /// Gives the answer, if the offer needs one.
    Result<std::optional<AssetRequest>> receive_offer(ByteReader& in);
    /// The same for a client that makes no volume, and asks for all that it takes.
    Result<std::optional<AssetRequest>> pass_over_offer(ByteReader& in);
    Result<> receive_asset(ByteReader& in);
    Result<> receive_heights(ByteReader& in);
    Result<> remove(VolumeId volume);

    /// A chunk of the volume's cached sculpting.
    Result<ChunkRef> authored(const VolumeState& volume, ChunkPos position);
    std::int64_t map_parts_left() const;

private:
    struct Source {
        std::string map_name;
        std::shared_ptr<ArrivingHeights> heights;
        std::shared_ptr<const Bytes> sculpting;
        std::optional<std::map<ChunkPos, ByteView>> authored;
    };

    /// Builds the offered volume, if it has all that it takes.
    Result<> build_when_whole();
    Result<> add_part(VolumeId volume, PartPos part, Heightmap samples);
    /// Gives the part in the bytes, or none unless it is of the map and has its shape.
    static std::optional<std::pair<PartPos, Heightmap>> read_part(ByteReader in,
                                                                  const MapParts& parts);

    VolumeSet& volumes_;
    Committer commit_;
    VolumeLoader& loader_;
    AssetCache& cache_;
    std::string server_;
    std::shared_ptr<ChunkWishes> wishes_;
    OfferCodec codec_;
    std::optional<VolumeOffer> offer_;
    Assets assets_, skins_;
    std::set<std::string> skin_names_;
    std::map<PartPos, Heightmap> cached_parts_;
    std::map<VolumeId, Source> sources_;
};

Error not_from_a_server();

}  // namespace karst::detail
