#pragma once

#include <optional>

#include <karst/geometry.hpp>
#include <karst/ids.hpp>

#include "field/base.hpp"

namespace karst::detail {

/// In voxels, in a volume's space.
struct VoxelRay {
    Vec3 origin;
    Vec3 direction;  ///< Unit length.
    double length = 0;

    Vec3 at(double distance) const { return origin + direction * distance; }
};

struct VoxelHit {
    double distance = 0;
    Vec3 normal;
    MaterialId material;
};

/// The first point at which the interpolated distance is negative.
std::optional<VoxelHit> cast_ray(const Field& field, const VoxelRay& ray);

}  // namespace karst::detail
