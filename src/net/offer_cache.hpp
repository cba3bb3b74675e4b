#pragma once

#include <map>
#include <memory>

#include "net/volume_offer.hpp"

namespace karst::detail {

/// What is slow to encode of the offers of volumes, encoded once for all clients.
class OfferCache {
public:
    using Shared = std::shared_ptr<const Bytes>;

    VolumeOffer offer_of(const VolumeState& volume);
    /// The message with an asset that its offer names.
    Shared asset(const VolumeState& volume, const std::string& name);

    /// Whether the volume's sculpting has just those bytes there.
    bool is_authored(const VolumeState& volume, ChunkPos position, ByteView bytes);

    void forget(VolumeId volume) { volumes_.erase(volume); }

private:
    struct OfVolume {
        std::optional<Asset> rough;
        std::string rough_name;
        std::string voxels;  ///< Of a fragment.
        std::string generator_check;
        std::map<std::string, Shared> assets;
        std::optional<std::map<ChunkPos, ByteView>> authored;
    };

    std::map<VolumeId, OfVolume> volumes_;
};

}  // namespace karst::detail
