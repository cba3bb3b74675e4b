#pragma once

#include <array>
#include <map>
#include <memory>
#include <unordered_map>
#include <vector>

#include "field/sampling.hpp"
#include "field/voxel_map.hpp"

namespace karst::detail {

/// One level of one volume around a piece, for any thread.
struct NearbyVolume {
    VoxelMap from_own, to_own;  ///< Between its voxels of full detail and the piece's.
    int level = 0;              ///< At which it is drawn beside the piece.
    std::shared_ptr<const Base> base, full_detail;
    std::map<ChunkPos, ChunkRef> edits;

    bool has_rock = true;  ///< If not, only its sides count.
    bool is_blocky = false;
    bool joins = false;     ///< Whether its ground goes on in a volume that meets its sides.
    bool precedes = false;  ///< The piece's own volume.
    bool shows_only_changes = false;
    bool has_own_layers = true;  ///< Whether it is in every collision layer of the piece.
};

/// For a piece's finer, own and coarser level: its own volume, and then the others in order of
/// precedence. A list is empty if there are no others.
using NearbyVolumes = std::array<std::vector<NearbyVolume>, 3>;

/// Reads a nearby volume, for one thread. It samples the base only in the small bricks that are
/// asked for, since a piece may span thousands of the chunks of a finer volume.
class NearbyVoxels {
public:
    /// `own_level` is that of the voxels that `from_own` takes.
    NearbyVoxels(const NearbyVolume& volume, int own_level);

    const NearbyVolume& volume() const { return volume_; }
    /// Its voxels that are as long as one of the piece's volume.
    double scale() const { return volume_.from_own.scale() * own_size_ / size_; }
    Vec3 from_own(Vec3 point) const { return volume_.from_own.point(point * own_size_) / size_; }
    Vec3 to_own(Vec3 point) const { return volume_.to_own.point(point * size_) / own_size_; }

    /// Of the room that it has near the point.
    Sides sides_at(Vec3 point) const;
    Steps steps(VoxelPos voxel);
    std::uint8_t material(VoxelPos voxel);
    /// The distances to its surface as that is drawn, and no materials.
    Cell cell_at(Vec3 point);
    double distance_at(Vec3 point) { return cell_at(point).distance_at(point); }
    /// Whether the distances around the point differ from the base's.
    bool is_changed_at(Vec3 point);

private:
    static constexpr int brick_shift = 3;

    const Grid& brick_at(VoxelPos voxel);

    const NearbyVolume& volume_;
    double own_size_, size_;  ///< Of a voxel of each level, in voxels of full detail.
    std::unordered_map<VoxelPos, Grid, GridHash> bricks_;
    const Grid* last_ = nullptr;
};

}  // namespace karst::detail
