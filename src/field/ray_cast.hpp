#pragma once

#include <vector>

#include "field/rock_view.hpp"

namespace karst::detail {

/// Voxels that a ray walks with one pin.
inline constexpr double longest_ray_walk = 8;

/// In voxels, in a volume's space.
struct VoxelRay {
    Vec3 origin;
    Vec3 direction;  ///< Unit length.
    double length = 0;

    Vec3 at(double distance) const { return origin + direction * distance; }
};

/// A stretch of a ray that lies in one material, as distances from its origin.
struct RockSpan {
    double from = 0, to = 0;
    MaterialId material;
};

/// The rock along a ray, in order, until the spans are `enough` voxels long together; the last may
/// then be cut short. With 0 it ends at the first rock.
Result<std::vector<RockSpan>> cast_ray(RockView& rock, const VoxelRay& ray, double enough);

/// A stretch of a ray, as distances from its origin. Empty if `from` lies beyond `to`.
struct RayStretch {
    double from, to;
};

/// The part of the ray within the box between two corners.
RayStretch part_within(Vec3 low, Vec3 high, const VoxelRay& ray);

}  // namespace karst::detail
