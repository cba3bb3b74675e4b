#pragma once

#include <array>

#include "field/frame.hpp"

namespace karst::detail {

/// Takes one volume's space into another's. Both are measured in their own voxels.
class VoxelMap {
public:
    VoxelMap(const Frame& from, const Frame& to);

    /// The voxels of the second volume that are as long as one of the first.
    double scale() const { return scale_; }

    Vec3 point(Vec3 at) const { return origin_ + step(at); }
    /// It keeps its length.
    Vec3 direction(Vec3 way) const { return step(way) / scale_; }
    /// The voxel that holds the centre of this one. A centre on a face counts for the voxel beyond
    /// it, whichever way it was rounded.
    VoxelPos voxel(VoxelPos at) const {
        return voxel_at(point(centre_of(at)) + Vec3{1e-6, 1e-6, 1e-6});
    }
    /// Holds every voxel that touches the box.
    VoxelBox box(const VoxelBox& voxels) const;

private:
    Vec3 step(Vec3 way) const { return axes_[0] * way.x + axes_[1] * way.y + axes_[2] * way.z; }

    double scale_;
    std::array<Vec3, 3> axes_;
    Vec3 origin_;
};

}  // namespace karst::detail
