#pragma once

#include <optional>

#include <karst/result.hpp>

#include "core/closest.hpp"
#include "field/rock_view.hpp"

// Spheres and capsules against a volume's rock, in its space and in voxels.
namespace karst::detail {

struct VoxelCapsule {
    LineSegment axis;
    double radius = 0;
};

struct BodyContact {
    /// How far the body goes before it touches the point; negative, how deep it is in already.
    double distance = 0;
    Vec3 point, normal;
    MaterialId material;
};

/// Where the body is deepest in rock; if it is in none, what it first meets as it moves by
/// `motion`. Merely touching is neither. too_large if it passes too much surface.
Result<std::optional<BodyContact>> cast_body(RockView& rock, const VoxelCapsule& body, Vec3 motion);

}  // namespace karst::detail
