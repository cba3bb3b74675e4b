#pragma once

#include <map>
#include <memory>
#include <tuple>

#include "net/offer.hpp"

namespace karst::detail {

/// What is slow to encode, encoded once for all clients.
class Stock {
public:
    using Shared = std::shared_ptr<const Bytes>;

    Offer offer_of(const VolumeState& volume);
    /// The message with an asset that its offer names.
    Shared asset(const VolumeState& volume, const std::string& name);

    /// Valid until the next call.
    const Bytes& encoded(const VolumeState& volume, int level, ChunkPos position,
                         const ChunkRef& chunk);
    /// Whether the volume's sculpting has just those bytes there.
    bool is_authored(const VolumeState& volume, ChunkPos position, ByteView bytes);

    void forget(VolumeId volume) { volumes_.erase(volume); }

private:
    struct OfVolume {
        std::optional<Asset> rough;
        std::string rough_name;
        std::map<std::string, Shared> assets;
        std::optional<std::map<ChunkPos, ByteView>> authored;
    };

    std::map<VolumeId, OfVolume> volumes_;
    std::map<std::tuple<VolumeId, int, ChunkPos>, std::pair<ChunkRef, Bytes>> chunks_;
};

}  // namespace karst::detail
