#include <karst/world.hpp>

#include "api/world_parts.hpp"
#include "volume/changes.hpp"
#include "volume/queries.hpp"

namespace karst {
namespace {

Capsule as_capsule(const Sphere& sphere) { return {sphere.centre, sphere.centre, sphere.radius}; }

}  // namespace

Result<Sample> World::sample(WorldPos point) const {
    return parts_->read([&] { return detail::sample_world(parts_->volumes, point); });
}

Result<std::optional<Hit>> World::ray(const Ray& ray, const QueryFilter& filter) const {
    return parts_->read([&] { return detail::cast_world_ray(parts_->volumes, ray, filter); });
}

Result<std::vector<Passage>> World::pierce(const Ray& ray, double max_thickness,
                                           const QueryFilter& filter) const {
    return parts_->read(
        [&] { return detail::pierce_world(parts_->volumes, ray, max_thickness, filter); });
}

Result<std::optional<double>> World::ground_height(double x, double z,
                                                   const QueryFilter& filter) const {
    return parts_->read([&] { return detail::world_ground_height(parts_->volumes, x, z, filter); });
}

Result<std::optional<Hit>> World::sweep(const Sphere& body, Vec3 motion,
                                        const QueryFilter& filter) const {
    return sweep(as_capsule(body), motion, filter);
}

Result<std::optional<Hit>> World::sweep(const Capsule& body, Vec3 motion,
                                        const QueryFilter& filter) const {
    return parts_->read([&] { return detail::sweep_world(parts_->volumes, body, motion, filter); });
}

Result<std::optional<Overlap>> World::overlap(const Sphere& body, const QueryFilter& filter) const {
    return overlap(as_capsule(body), filter);
}

Result<std::optional<Overlap>> World::overlap(const Capsule& body,
                                              const QueryFilter& filter) const {
    return parts_->read([&] { return detail::overlap_world(parts_->volumes, body, filter); });
}

Result<VolumeId> World::patch_at(WorldPos point) const {
    return parts_->read([&] { return detail::find_patch(parts_->volumes, point); });
}

}  // namespace karst
