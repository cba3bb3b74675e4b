#pragma once

#include <karst/mesh.hpp>

#include "volume/volume_set.hpp"

// How a patch differs from the ground that it is a copy of.

namespace karst::detail {

/// The voxels of a box that look other than the base's.
class VoxelDifference {
public:
    VoxelDifference(const Grid& now, const Base& base);

    /// 1 for each, in the order of the grid.
    std::span<const std::uint8_t> marks() const { return marks_; }
    /// Whether the base's upward surface has changed where it lies over one of these voxels of a
    /// column. The box holds them, and the one above.
    bool has_hole(VoxelPos lowest, std::int32_t count) const;

private:
    Grid base_;
    std::vector<std::uint8_t> marks_;
};

/// The part of the volume's mask that lies over a box, with all texels 0.
Holes holes_over(const VolumeState& volume, const VoxelBox& box);
/// The texel over a voxel.
std::uint8_t& texel_at(Holes& holes, const VolumeState& volume, VoxelPos voxel);

Result<Holes> find_holes(const VolumeState& volume);
Result<VolumeId> find_patch(const VolumeFinder& volumes, WorldPos point);

}  // namespace karst::detail
