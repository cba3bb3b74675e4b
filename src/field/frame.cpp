#include "field/frame.hpp"

namespace karst::detail {

Frame::Frame(const Transform& transform, Vec3 size, double voxel_size)
    : transform_{transform.position, unit(transform.rotation)}, voxel_size_(voxel_size) {
    for (int axis = 0; axis < 3; ++axis) {
        const std::int32_t voxels =
            std::max(1, floor_to_grid(parts(size)[axis] / voxel_size + 0.5));
        bounds_.min[axis] = -(voxels / 2);
        bounds_.max[axis] = bounds_.min[axis] + voxels;
    }
    const Vec3 lost = (size / voxel_size - corner_of(bounds_.size())) / 2;
    overhang_ = {std::max(lost.x, 0.0), std::max(lost.y, 0.0), std::max(lost.z, 0.0)};
    radius_ = (length(corner_of(bounds_.size())) / 2 + 4) * voxel_size;
}

Bounds Frame::to_world(const VoxelBox& box) const {
    const WorldPos middle = to_world((corner_of(box.min) + corner_of(box.max)) / 2);
    const Vec3 half = turned_extent(transform_.rotation, corner_of(box.size()) * (voxel_size_ / 2));
    return {middle - half, middle + half};
}

VoxelBox Frame::to_voxels(const Bounds& bounds) const {
    const Vec3 half_size = (bounds.max - bounds.min) / 2;
    const Vec3 middle = to_voxels(bounds.min + half_size);
    const Vec3 half = turned_extent(transform_.rotation.inverse(), half_size / voxel_size_);
    return {voxel_at(middle - half), voxel_at(middle + half) + 1};
}

}  // namespace karst::detail
