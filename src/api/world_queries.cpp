#include <karst/world_view.hpp>

#include "core/checks.hpp"
#include "foliage/plant_colliders.hpp"
#include "foliage/planting.hpp"
#include "stream/whole_surface.hpp"
#include "volume/batched_queries.hpp"
#include "volume/copy_region.hpp"
#include "volume/voxel_boxes.hpp"
#include "volume/voxel_difference.hpp"

namespace karst {
namespace {

Capsule as_capsule(const Sphere& sphere) { return {sphere.centre, sphere.centre, sphere.radius}; }

detail::VolumeFinder in(const detail::VolumeTree& tree) { return {tree, false}; }

}  // namespace

const detail::VolumeTree& WorldView::tree() const {
    static const detail::VolumeTree empty;
    return tree_ ? *tree_ : empty;
}

Result<Sample> WorldQueries::sample(WorldPos point) const {
    return detail::sample_world(in(tree()), point);
}

Result<std::optional<Hit>> WorldQueries::ray(const Ray& ray, const QueryFilter& filter) const {
    return detail::cast_world_ray(in(tree()), ray, filter);
}

Result<std::vector<Sample>> WorldQueries::samples(std::span<const WorldPos> points) const {
    return detail::sample_all(in(tree()), points, workers());
}

Result<std::vector<std::optional<Hit>>> WorldQueries::rays(std::span<const Ray> rays,
                                                           const QueryFilter& filter) const {
    return detail::cast_all(in(tree()), rays, filter, workers());
}

Result<std::vector<Passage>> WorldQueries::pierce(const Ray& ray, double max_thickness,
                                                  const QueryFilter& filter) const {
    return detail::pierce_world(in(tree()), ray, max_thickness, filter);
}

Result<std::optional<double>> WorldQueries::ground_height(double x, double z,
                                                          const QueryFilter& filter) const {
    return detail::world_ground_height(in(tree()), x, z, filter);
}

Result<std::optional<Hit>> WorldQueries::sweep(const Sphere& body, Vec3 motion,
                                               const QueryFilter& filter) const {
    return sweep(as_capsule(body), motion, filter);
}

Result<std::optional<Hit>> WorldQueries::sweep(const Capsule& body, Vec3 motion,
                                               const QueryFilter& filter) const {
    return detail::sweep_with_plants(in(tree()), body, motion, filter);
}

Result<std::optional<Overlap>> WorldQueries::overlap(const Sphere& body,
                                                     const QueryFilter& filter) const {
    return overlap(as_capsule(body), filter);
}

Result<std::optional<Overlap>> WorldQueries::overlap(const Capsule& body,
                                                     const QueryFilter& filter) const {
    return detail::overlap_with_plants(in(tree()), body, filter);
}

Result<std::optional<WaterSample>> WorldQueries::water_at(WorldPos point) const {
    return detail::sample_water(in(tree()), point);
}

Result<VolumeId> WorldQueries::patch_at(WorldPos point) const {
    return detail::find_patch(in(tree()), point);
}

Result<Amounts> WorldQueries::count(const std::optional<Bounds>& region) const {
    return detail::count_world(in(tree()), region);
}

Result<std::uint64_t> WorldQueries::hash(const Sphere& region) const {
    return detail::hash_world(in(tree()), region);
}

Result<std::vector<Plant>> WorldQueries::plants(const Bounds& region, std::string_view type) const {
    return detail::find_plants(in(tree()), region, type);
}

Result<std::vector<PlantCollider>> WorldQueries::plant_colliders(const Bounds& region) const {
    if (auto checked = detail::check(region); !checked) return checked.error();
    return detail::find_colliders(in(tree()), region);
}

Result<Snapshot> WorldQueries::snapshot(const Bounds& region) const {
    auto sources = detail::sources_in(in(tree()), region);
    if (!sources) return sources.error();
    Snapshot snapshot;
    snapshot.sources_ = std::make_shared<const std::vector<std::pair<detail::PieceSource, Piece>>>(
        *std::move(sources));
    const detail::WaterView* water = tree().water();
    if (water == nullptr || !water->may_reach(region)) return snapshot;
    if (auto loaded = water->load(region); !loaded) return loaded.error();
    snapshot.wet_ground_ = std::make_shared<const detail::VolumeTree>(tree());
    return snapshot;
}

Result<std::vector<MapCell>> WorldQueries::top_down_map(const Bounds& region, int columns, int rows,
                                                        const QueryFilter& filter) const {
    return detail::map_from_above(in(tree()), region, columns, rows, filter, workers());
}

Result<VoxelGrid> WorldQueries::voxel_grid(VolumeId volume) const {
    return detail::find_voxel_grid(in(tree()), volume);
}

Result<VoxelData> WorldQueries::read_voxels(VolumeId volume, const VoxelRange& range) const {
    return detail::read_voxel_box(in(tree()), volume, range);
}

Result<RegionCopy> WorldQueries::copy_region(const Bounds& box, VolumeId volume) const {
    return detail::copy_region(in(tree()), box, volume);
}

std::size_t Snapshot::parts() const { return sources_ ? sources_->size() : 0; }

double Snapshot::water_depth(WorldPos ground) const {
    // Clear of the ground, which a mesh follows only roughly.
    constexpr double clearance = 0.1;
    if (!wet_ground_ || detail::Checks().position({}, ground).failed()) return 0;
    const auto water =
        wet_ground_->water()->roughly_at(in(*wet_ground_), ground + Vec3{0, clearance, 0});
    return water ? water->surface - ground.y : 0;
}

std::vector<Piece> Snapshot::mesh(std::size_t first, std::size_t end) const {
    std::vector<Piece> pieces;
    detail::Mesher mesher;
    detail::PieceHoles holes;
    for (std::size_t part = first; part < std::min(end, parts()); ++part) {
        const auto& [source, placed] = (*sources_)[part];
        Mesh made = source.mesh(mesher, holes);
        if (!made.indices.empty()) pieces.emplace_back(placed).mesh = std::move(made);
    }
    return pieces;
}

}  // namespace karst
