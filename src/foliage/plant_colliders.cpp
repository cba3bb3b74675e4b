#include "foliage/plant_colliders.hpp"

#include "core/bounds.hpp"
#include "core/closest.hpp"
#include "foliage/burial.hpp"
#include "foliage/drowning.hpp"
#include "foliage/plant_scatter.hpp"
#include "foliage/planting.hpp"
#include "volume/plant_range.hpp"
#include "volume/queries.hpp"
#include "volume/query_filter.hpp"

namespace karst::detail {
namespace {

/// Metres. A body that is no deeper than this merely touches.
constexpr double skin = 1e-6;
/// A box of no more is cheap to read whole.
constexpr int few_chunks = 256;

Bounds bounds_of(const Capsule& body, Vec3 motion = {}) {
    const Bounds start = grown(joined({body.from, body.from}, {body.to, body.to}), body.radius);
    return joined(start, {start.min + motion, start.max + motion});
}

Capsule collider_of(const FoliageSampler& species, const Plant& plant) {
    const auto [radius, height] = collider_size(species.def(), plant.scale);
    const Vec3 axis = plant.rotation * Vec3{.y = 1};
    const double top = std::clamp(height - species.def().depth * plant.scale, 0.0, height) - radius;
    const WorldPos foot = species.foot_of(plant);
    return {foot + axis * std::min(top, 0.0), foot + axis * top, radius};
}

/// Holds the dart of each plant whose collider can meet the region.
Result<VoxelBox> homes_for(const FoliageSampler& species, Bounds region) {
    const VolumeView& volume = species.volume();
    const Bounds reach = collider_reach(volume, species.def());
    region = {region.min - (reach.max - WorldPos{}), region.max - (reach.min - WorldPos{})};
    // A plant is within two voxels of its dart and one of its spot, unless it has followed a brush,
    // and then it stands on ground that the brush has marked.
    const VoxelBox still = volume.frame().to_voxels(region).grown(3) & volume.extent();
    if (still.empty() || !volume.edits().may_have(chunks_of(still))) return still;
    if (chunks_of(still).count() <= few_chunks) {
        const Result<PinnedVoxels> voxels = volume.pin(still);
        if (!voxels) return voxels.error();
        if (!any_sculpted(*voxels, still)) return still;
    }
    return roaming_range(volume, still) & volume.extent();
}

/// The types that collide, of the volumes whose plants may reach into the region.
std::vector<FoliageSampler> species_near(const VolumeFinder& volumes, const Bounds& region,
                                         const QueryFilter& filter) {
    std::vector<FoliageSampler> found;
    if (!filter.plants) return found;
    for (const VolumeView* volume : volumes.with_colliders_around(region)) {
        if (!lets_meet(filter, *volume)) continue;
        for (std::size_t i = 0; i < volume->foliage().size(); ++i) {
            if (volume->foliage()[i].collides)
                found.emplace_back(*volume, FoliageId{static_cast<std::uint8_t>(i + 1)});
        }
    }
    return found;
}

Result<std::vector<PlantCollider>> colliders_of(const VolumeFinder& volumes,
                                                std::span<const FoliageSampler> all,
                                                const Bounds& region) {
    std::vector<PlantCollider> found;
    std::uint64_t steps = 0;
    for (const FoliageSampler& species : all) {
        const Result<VoxelBox> found_homes = homes_for(species, region);
        if (!found_homes) return found_homes.error();
        const VoxelBox& homes = *found_homes;
        if (homes.empty()) continue;
        if (chunks_of(homes).count() > few_chunks) {
            if (auto fits = count_steps(species, chunks_of(homes), steps); !fits)
                return fits.error();
        }
        auto plants = PlantScatter::within(species, homes).finish();
        if (!plants) return plants.error();
        drop_buried(volumes, species, *plants);
        if (auto dry = drop_drowned(volumes, species, *plants); !dry) return dry.error();
        for (const Plant& plant : *plants) {
            const Capsule shape = collider_of(species, plant);
            if (bounds_meet(bounds_of(shape), region)) found.push_back({plant.id, shape});
        }
    }
    return found;
}

// The gap between two convex shapes is a convex function of the distance gone, so Newton's method
// comes to its first zero from below.
std::optional<Hit> contact_with(const PlantCollider& plant, const Capsule& body, Vec3 motion) {
    const WorldPos origin = plant.shape.from;
    const Vec3 top = plant.shape.to - origin;
    const LineSegment axis{body.from - origin, body.to - origin};
    const Vec3 ahead = normalized(motion);
    double gone = 0;
    for (int round = 0; round < 64 && gone <= length(motion); ++round) {
        const auto [point, way] = separation(Facet{Vec3{}, top, top}, axis.moved(ahead * gone));
        const double gap = length(way) - plant.shape.radius - body.radius;
        // From the very axis any way across it leads out.
        const Vec3 across = normalized(cross(top, {.z = 1}));
        const Vec3 normal = length(way) > skin ? normalized(way)
                            : across != Vec3{} ? across
                                               : Vec3{.y = 1};
        Hit hit{origin + point + normal * plant.shape.radius, normal, gone, plant.id.volume};
        hit.plant = plant.id;
        if (round == 0 && gap < -skin) {
            hit.distance = gap;
            return hit;
        }
        const double closing = -dot(ahead, normal);
        if (closing < skin) break;
        if (gap < skin) return hit;
        gone += gap / closing;
    }
    return {};
}

/// A long way is halved, so that only the plants beside it are placed.
Result<std::optional<Hit>> first_plant(const VolumeFinder& volumes, const Capsule& body,
                                       Vec3 motion, const QueryFilter& filter) {
    constexpr double longest = 8;
    const Bounds region = bounds_of(body, motion);
    const std::vector<FoliageSampler> all = species_near(volumes, region, filter);
    if (length(motion) <= std::max(longest, body.radius)) {
        const auto colliders = colliders_of(volumes, all, region);
        if (!colliders) return colliders.error();
        return first_contact(*colliders, body, motion);
    }
    const auto may_grow = [&](const FoliageSampler& species) {
        // After a failure the halves ask again, and report it.
        const Result<VoxelBox> homes = homes_for(species, region);
        return !homes || (!homes->empty() && species.may_come_from(chunks_of(*homes)));
    };
    if (std::ranges::none_of(all, may_grow)) return std::optional<Hit>();
    const Vec3 half = motion / 2;
    auto hit = first_plant(volumes, body, half, filter);
    if (!hit || *hit) return hit;
    hit = first_plant(volumes, {body.from + half, body.to + half, body.radius}, half, filter);
    if (hit && *hit) (*hit)->distance += length(half);
    return hit;
}

}  // namespace

Result<std::vector<PlantCollider>> find_colliders(const VolumeFinder& volumes, const Bounds& region,
                                                  const QueryFilter& filter) {
    return colliders_of(volumes, species_near(volumes, region, filter), region);
}

std::optional<Hit> first_contact(std::span<const PlantCollider> colliders, const Capsule& body,
                                 Vec3 motion) {
    std::optional<Hit> first;
    for (const PlantCollider& plant : colliders) {
        const std::optional<Hit> hit = contact_with(plant, body, motion);
        if (hit && (!first || hit->distance < first->distance)) first = hit;
    }
    return first;
}

Result<std::optional<Hit>> sweep_with_plants(const VolumeFinder& volumes, const Capsule& body,
                                             Vec3 motion, const QueryFilter& filter) {
    auto rock = sweep_world(volumes, body, motion, filter);
    if (!rock || (*rock && (*rock)->distance == 0)) return rock;
    if (*rock) motion = normalized(motion) * (*rock)->distance;
    auto plant = first_plant(volumes, body, motion, filter);
    if (plant && *plant) (*plant)->distance = std::max(0.0, (*plant)->distance);
    return !plant || *plant ? plant : rock;
}

Result<std::optional<Overlap>> overlap_with_plants(const VolumeFinder& volumes, const Capsule& body,
                                                   const QueryFilter& filter) {
    auto rock = overlap_world(volumes, body, filter);
    if (!rock) return rock;
    const auto plant = first_plant(volumes, body, {}, filter);
    if (!plant) return plant.error();
    if (!*plant || (*rock && (*rock)->depth >= -(*plant)->distance)) return rock;
    const Hit& hit = **plant;
    return std::optional(Overlap{hit.point, hit.normal, -hit.distance, hit.volume, {}, hit.plant});
}

}  // namespace karst::detail
