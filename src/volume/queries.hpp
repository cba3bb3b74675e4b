#pragma once

#include <optional>

#include <karst/query.hpp>
#include <karst/shapes.hpp>

#include "volume/volume_set.hpp"

// Questions about all the volumes, in world space. They need no mesh. Each checks its arguments.
namespace karst::detail {

Result<Sample> sample_world(const VolumeSet& volumes, WorldPos point);
Result<std::optional<RayHit>> cast_world_ray(const VolumeSet& volumes, const Ray& ray);
Result<Amounts> count_world(const VolumeSet& volumes, const std::optional<Bounds>& region);
std::uint64_t hash_world(const VolumeSet& volumes);
Result<std::uint64_t> hash_world(const VolumeSet& volumes, const Sphere& region);

}  // namespace karst::detail
