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
    /// The voxels by which the size that was asked for reaches past each side of the bounds, where
    /// it was rounded down.
    Vec3 overhang() const { return overhang_; }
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

    /// False only if the volume is further than `margin` metres from a line, which has unit
    /// direction.
    bool is_near(WorldPos from, Vec3 direction, double distance, double margin = 0) const {
        const Vec3 offset = transform_.position - from;
        const Vec3 aside = offset - direction * std::clamp(dot(offset, direction), 0.0, distance);
        return dot(aside, aside) <= (radius_ + margin) * (radius_ + margin);
    }

private:
    Transform transform_;
    double voxel_size_;
    double radius_ = 0;  ///< Metres from its centre that hold it, and the band around it.
    VoxelBox bounds_;
    Vec3 overhang_;
};

}  // namespace karst::detail
