#pragma once

#include <optional>
#include <span>
#include <vector>

#include <karst/query.hpp>

#include "volume/volume_tree.hpp"

// The solid parts of plants. They are placed when asked for, so they need no viewer.
namespace karst::detail {

/// Those that the filter lets a query meet and whose boxes meet the region, in order of id.
Result<std::vector<PlantCollider>> find_colliders(const VolumeFinder& volumes, const Bounds& region,
                                                  const QueryFilter& filter = {});

/// Where a body is deepest in one, at a negative distance; or else the first that it meets. With a
/// radius of 0 it is a ray.
std::optional<Hit> first_contact(std::span<const PlantCollider> colliders, const Capsule& body,
                                 Vec3 motion);

/// As sweep_world and overlap_world, which meet only rock.
Result<std::optional<Hit>> sweep_with_plants(const VolumeFinder& volumes, const Capsule& body,
                                             Vec3 motion, const QueryFilter& filter);
Result<std::optional<Overlap>> overlap_with_plants(const VolumeFinder& volumes, const Capsule& body,
                                                   const QueryFilter& filter);

}  // namespace karst::detail
