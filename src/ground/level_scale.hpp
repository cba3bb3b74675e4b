#pragma once

#include <vector>

#include "core/maths.hpp"

namespace karst::detail {

/// Turns the voxels of one level into metres from their volume's centre.
struct LevelScale {
    Vec3 centre;  ///< In voxels.
    double voxel_size = 1;

    LevelScale coarser(int level) const {
        return {centre / (1 << level), voxel_size * (1 << level)};
    }

    /// Of a voxel's centre.
    double metres_at(int axis, std::int32_t voxel) const {
        return (voxel + 0.5 - parts(centre)[axis]) * voxel_size;
    }
    Vec3 metres_at(VoxelPos voxel) const { return (centre_of(voxel) - centre) * voxel_size; }

    /// Of the voxels of a box along one axis, times `scale` and plus `shift`.
    std::vector<double> along(int axis, const VoxelBox& box, double scale = 1,
                              double shift = 0) const {
        std::vector<double> places;
        places.reserve(static_cast<std::size_t>(box.size()[axis]));
        for (std::int32_t at = box.min[axis]; at < box.max[axis]; ++at) {
            places.push_back(metres_at(axis, at) * scale + shift);
        }
        return places;
    }
};

}  // namespace karst::detail
