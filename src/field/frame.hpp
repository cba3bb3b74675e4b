#pragma once

#include <karst/geometry.hpp>

#include "core/maths.hpp"

namespace karst::detail {

/// Where a volume's voxels lie. Its own space is measured in voxels from a corner of the grid at,
/// or half a voxel from, its centre, so that its sides fall between voxels.
class Frame {
public:
    /// In voxels, which only an endless terrain comes to.
    static constexpr double max_side = 1 << 25;

    Frame(const Transform& transform, Vec3 size, double voxel_size);

    const Transform& transform() const { return transform_; }
    double voxel_size() const { return voxel_size_; }
    const VoxelBox& bounds() const { return bounds_; }
    /// The volume's centre, in its own space.
    Vec3 centre() const { return (corner_of(bounds_.min) + corner_of(bounds_.max)) / 2; }

    Vec3 to_voxels(WorldPos point) const {
        return transform_.to_local(point) / voxel_size_ + centre();
    }
    WorldPos to_world(Vec3 point) const {
        return transform_.to_world((point - centre()) * voxel_size_);
    }
    Bounds to_world(const VoxelBox& box) const;
    /// Holds every voxel that touches `bounds`.
    VoxelBox to_voxels(const Bounds& bounds) const;

private:
    Transform transform_;
    double voxel_size_;
    VoxelBox bounds_;
};

}  // namespace karst::detail
