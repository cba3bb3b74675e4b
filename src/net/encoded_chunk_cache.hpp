#pragma once

#include <map>
#include <memory>
#include <unordered_map>

#include "core/deadline.hpp"
#include "net/interest_area.hpp"
#include "net/volume_offer.hpp"

namespace karst::detail {

/// What is slow to encode, encoded once for all clients.
class EncodedChunkCache {
public:
    using Shared = std::shared_ptr<const Bytes>;

    VolumeOffer offer_of(const VolumeState& volume);
    /// The message with an asset that its offer names.
    Shared asset(const VolumeState& volume, const std::string& name);

    /// Empty where the base shows, and valid until the next call. None if it has to wait for the
    /// storage, or for a coarse level to be made.
    std::optional<ByteView> encoded(const VolumeState& volume, LevelPos at,
                                    const Deadline& deadline);
    /// It has changed.
    void forget(VolumeId volume, LevelPos chunk);
    void forget_chunks();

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
        std::unordered_map<LevelPos, Bytes, LevelHash> chunks;
    };

    std::map<VolumeId, OfVolume> volumes_;
    std::size_t chunk_bytes_ = 0;  ///< At most.
};

}  // namespace karst::detail
