#pragma once

#include <optional>

#include <functional>
#include <karst/query.hpp>
#include <karst/shapes.hpp>

#include "field/rock_view.hpp"
#include "volume/volume_set.hpp"

// Questions about all the volumes, in world space. They need no mesh. Each checks its arguments.
namespace karst::detail {

/// Other voxels for a query to see of a volume. They last until the next call.
using FieldOf = std::function<const PagedField&(const PinnedVoxels& own)>;

Result<Sample> sample_world(const VolumeFinder& volumes, WorldPos point,
                            const FieldOf& field_of = {});

Result<std::optional<WaterSample>> sample_water(const VolumeFinder& volumes, WorldPos point);

/// The ray's direction has unit length.
Result<std::optional<Hit>> first_hit_in(const VolumeView& volume, RockView& rock, const Ray& ray);
Result<std::optional<Hit>> cast_world_ray(const VolumeFinder& volumes, const Ray& ray,
                                          const QueryFilter& filter = {},
                                          const FieldOf& field_of = {});
Result<std::vector<Passage>> pierce_world(const VolumeFinder& volumes, const Ray& ray,
                                          double max_thickness, const QueryFilter& filter);
Result<std::optional<double>> world_ground_height(const VolumeFinder& volumes, double x, double z,
                                                  const QueryFilter& filter);

Result<std::optional<Hit>> sweep_world(const VolumeFinder& volumes, const Capsule& body,
                                       Vec3 motion, const QueryFilter& filter);
Result<std::optional<Overlap>> overlap_world(const VolumeFinder& volumes, const Capsule& body,
                                             const QueryFilter& filter);

Result<Amounts> count_world(const VolumeFinder& volumes, const std::optional<Bounds>& region);
std::uint64_t hash_world(const VolumeSet& volumes);
Result<std::uint64_t> hash_world(const VolumeFinder& volumes, const Sphere& region);

}  // namespace karst::detail
