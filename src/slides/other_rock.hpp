#pragma once

#include <list>

#include "field/sampling.hpp"
#include "field/voxel_map.hpp"
#include "volume/volume_tree.hpp"

namespace karst::detail {

/// The rock that other volumes have in one chunk of a volume. It samples only what it is asked for.
class OtherRock {
public:
    /// Finds those volumes, and pins their voxels.
    Result<> pin(const VolumeFinder& volumes, const VolumeView& volume, ChunkPos position);

    bool empty() const { return others_.empty(); }
    /// Whether the volume's own rock comes first, and so would hide some of this from the count.
    bool can_be_covered() const { return can_be_covered_; }
    /// From a voxel's centre, in the steps of its own volume.
    Steps distance(VoxelPos voxel);
    /// Whether any lies between the voxel's centre and the next one along the axis, as a wall
    /// that is thinner than a voxel may.
    bool bars(VoxelPos voxel, int axis);

private:
    struct Other {
        Other(const VolumeView& own, const VolumeView& other)
            : map(own.frame(), other.frame()), voxels(other), cursor(voxels) {}

        /// From a point in the first volume's space, and in its voxels.
        double distance(Vec3 point);

        VoxelMap map;
        PinnedVoxels voxels;
        VoxelCursor cursor;
        VoxelBox near;  ///< Its voxels that matter.
    };
    struct Known {
        std::optional<Steps> distance;
        std::array<std::optional<bool>, 3> bars;
    };

    Known& known(VoxelPos voxel);

    std::list<Other> others_;
    std::vector<Known> known_;
    bool can_be_covered_ = false;
};

}  // namespace karst::detail
