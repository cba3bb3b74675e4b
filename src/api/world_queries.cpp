#include <karst/world.hpp>

#include "api/world_parts.hpp"
#include "stream/whole_surface.hpp"
#include "volume/queries.hpp"
#include "volume/voxel_difference.hpp"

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

Result<Snapshot> World::snapshot(const Bounds& region) const {
    auto sources = parts_->read([&] { return detail::sources_in(parts_->volumes, region); });
    if (!sources) return sources.error();
    Snapshot snapshot;
    snapshot.sources_ = std::make_shared<const std::vector<std::pair<detail::PieceSource, Piece>>>(
        *std::move(sources));
    return snapshot;
}

std::vector<Piece> Snapshot::mesh() const {
    if (!sources_) return {};
    std::vector<Piece> pieces;
    detail::Mesher mesher;
    detail::PieceHoles holes;
    for (const auto& [source, placed] : *sources_) {
        Mesh made = source.mesh(mesher, holes);
        if (!made.indices.empty()) pieces.emplace_back(placed).mesh = std::move(made);
    }
    return pieces;
}

}  // namespace karst
