#include "field/voxel_map.hpp"

namespace karst::detail {

VoxelMap::VoxelMap(const Frame& from, const Frame& to)
    : scale_(from.voxel_size() / to.voxel_size()), origin_(to.to_voxels(from.to_world(Vec3{}))) {
    const Rotation turn = to.transform().rotation.inverse() * from.transform().rotation;
    axes_ = {turn * Vec3{.x = scale_}, turn * Vec3{.y = scale_}, turn * Vec3{.z = scale_}};
}

VoxelBox VoxelMap::box(const VoxelBox& voxels) const {
    if (voxels.empty()) return {};
    const Vec3 middle = point((corner_of(voxels.min) + corner_of(voxels.max)) / 2);
    Vec3 half{1e-4, 1e-4, 1e-4};
    for (int axis = 0; axis < 3; ++axis) {
        const Vec3 edge = axes_[axis] * (voxels.size()[axis] / 2.0);
        half = half + Vec3{std::abs(edge.x), std::abs(edge.y), std::abs(edge.z)};
    }
    return {voxel_at(middle - half), voxel_at(middle + half) + 1};
}

}  // namespace karst::detail
