#pragma once

#include "ground/map_parts.hpp"
#include "volume/volume_state.hpp"

namespace karst::detail {

/// The parts of one volume's large heightmap that one client still lacks.
class HeightmapSender {
public:
    /// `cached` may be empty.
    HeightmapSender(const VolumeState& volume, const Heightmap& map,
                    const std::vector<bool>& cached);

    bool is_done() const { return left_ == 0; }
    /// One that the base of these voxels rests on.
    std::optional<PartPos> lacking_under(const VoxelBox& box) const;
    /// The nearest, if it is within so many metres along X and Z.
    std::optional<PartPos> lacking_near(WorldPos player, double metres);
    /// It then counts as sent.
    Bytes message_of(PartPos part);

private:
    const VolumeState& volume_;
    const Heightmap& map_;
    MapParts parts_;
    std::vector<bool> is_sent_;
    std::size_t left_;
    // All parts less than `ring_` from `centre_` are sent.
    PartPos centre_;
    int ring_ = 0;
};

/// Those that the base of the voxels rests on.
PartBox parts_under(const Frame& frame, const MapParts& parts, const VoxelBox& box);
/// The voxels whose base rests on a part.
VoxelBox voxels_over(const VolumeState& volume, const MapParts& parts, PartPos part);

}  // namespace karst::detail
