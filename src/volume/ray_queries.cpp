#include <deque>
#include <limits>

#include "core/checks.hpp"
#include "field/ray_cast.hpp"
#include "volume/joined_rock.hpp"
#include "volume/queries.hpp"

namespace karst::detail {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
/// Metres. A thinner layer or gap between two volumes comes from rounding.
constexpr double hair = 1e-7;

/// The same ray with a direction of unit length.
Result<Ray> checked(const Ray& ray, const QueryFilter& filter, const VolumeFinder& volumes) {
    Checks checks;
    checks.position("the ray's origin", ray.origin)
        .direction("the ray's direction", ray.direction)
        .range("the ray's greatest distance", ray.max_distance, 0, infinity, "m");
    if (checks.failed()) return checks.error();
    if (auto known = check(filter, volumes); !known) return known.error();
    return Ray{ray.origin, normalized(ray.direction), ray.max_distance};
}

VoxelRay to_voxels(const Ray& ray, const Frame& frame) {
    return {frame.to_voxels(ray.origin), frame.transform().rotation.inverse() * ray.direction,
            ray.max_distance / frame.voxel_size()};
}

Result<std::optional<Hit>> first_hit(const VolumeFinder& volumes, Ray ray,
                                     const QueryFilter& filter, const FieldOf& field_of = {}) {
    std::optional<Hit> nearest;
    for (const VolumeView* volume : volumes.along(ray.origin, ray.direction, ray.max_distance)) {
        if (!lets_meet(filter, *volume)) continue;
        const PinnedVoxels own(*volume);
        JoinedRock rock(volumes, *volume, field_of ? field_of(own) : own, filter);
        Result<std::optional<Hit>> hit = first_hit_in(*volume, rock, ray);
        if (!hit) return hit;
        if (!*hit) continue;
        nearest = *hit;
        ray.max_distance = nearest->distance;
    }
    if (!filter.water || volumes.water() == nullptr || (nearest && nearest->distance == 0))
        return nearest;
    const Result<std::optional<Hit>> water = volumes.water()->cast(volumes, ray);
    return !water || *water ? water : nearest;
}

struct MetVolume {
    MetVolume(const VolumeFinder& volumes, const VolumeView& volume, const QueryFilter& filter)
        : voxels(volume), rock(volumes, volume, voxels, filter) {}

    PinnedVoxels voxels;
    JoinedRock rock;
};

/// A stretch of a ray, in metres, and whose rock it is in.
struct Run {
    double from, to;
    MetVolume* met;
    MaterialId material;
};

/// The runs in order and without overlaps, each later one laid over those before it.
std::vector<Run> overlaid(const std::vector<Run>& runs) {
    std::vector<double> cuts;
    for (const Run& run : runs) cuts.insert(cuts.end(), {run.from, run.to});
    std::ranges::sort(cuts);
    std::vector<const Run*> owners(cuts.size());
    for (const Run& run : runs) {
        const auto first = std::ranges::lower_bound(cuts, run.from) - cuts.begin();
        for (auto i = first; cuts[i] < run.to; ++i) owners[i] = &run;
    }
    std::vector<Run> shown;
    const Run* last = nullptr;
    for (std::size_t i = 0; i < cuts.size(); ++i) {
        if (owners[i] == nullptr || cuts[i + 1] - cuts[i] < hair) continue;
        if (owners[i] != last) shown.push_back({cuts[i], 0, owners[i]->met, owners[i]->material});
        shown.back().to = cuts[i + 1];
        last = owners[i];
    }
    return shown;
}

Result<std::vector<Run>> runs_along(std::deque<MetVolume>& volumes, const Ray& ray,
                                    double max_thickness) {
    std::vector<Run> runs;
    for (MetVolume& met : volumes) {
        const Frame& frame = met.voxels.volume().frame();
        const double size = frame.voxel_size();
        // One voxel more, so that a span which the cast cuts short ends beyond the last passage.
        const auto spans = cast_ray(met.rock, to_voxels(ray, frame), max_thickness / size + 1);
        if (!spans) return spans.error();
        for (const RockSpan& span : *spans)
            runs.push_back({span.from * size, span.to * size, &met, span.material});
    }
    return overlaid(runs);
}

/// The normal of the surface at a hit, for a ray that would come to it through air.
Vec3 normal_at(const Hit& hit, Vec3 direction, MetVolume& met) {
    const Frame& frame = met.voxels.volume().frame();
    const VoxelRay local = to_voxels({hit.point, direction}, frame);
    return frame.transform().rotation * met.rock.normal_met(local.origin, local.direction);
}

}  // namespace

Result<std::optional<Hit>> first_hit_in(const VolumeView& volume, RockView& rock, const Ray& ray) {
    const Frame& frame = volume.frame();
    const VoxelRay local = to_voxels(ray, frame);
    const Result<std::vector<RockSpan>> spans = cast_ray(rock, local, 0);
    if (!spans) return spans.error();
    if (spans->empty()) return std::optional<Hit>();
    const RockSpan& first = spans->front();
    const Vec3 normal = rock.normal_met(local.at(first.from), local.direction);
    const double distance = first.from * frame.voxel_size();
    return std::optional(Hit{ray.origin + ray.direction * distance,
                             frame.transform().rotation * normal, distance, volume.id(),
                             first.material});
}

Result<std::optional<Hit>> cast_world_ray(const VolumeFinder& volumes, const Ray& ray,
                                          const QueryFilter& filter, const FieldOf& field_of) {
    const Result<Ray> unit = checked(ray, filter, volumes);
    if (!unit) return unit.error();
    return first_hit(volumes, *unit, filter, field_of);
}

Result<std::vector<Passage>> pierce_world(const VolumeFinder& volumes, const Ray& ray,
                                          double max_thickness, const QueryFilter& filter) {
    const Result<Ray> unit = checked(ray, filter, volumes);
    if (!unit) return unit.error();
    Checks checks;
    checks.range("the greatest thickness", max_thickness, 0, infinity, "m");
    if (checks.failed()) return checks.error();

    const Vec3 ahead = unit->direction;
    std::deque<MetVolume> met;
    for (const VolumeView* volume : volumes.along(ray.origin, ahead, ray.max_distance)) {
        if (lets_meet(filter, *volume)) met.emplace_back(volumes, *volume, filter);
    }
    const Result<std::vector<Run>> found = runs_along(met, *unit, max_thickness);
    if (!found) return found.error();
    const std::vector<Run>& runs = *found;
    std::vector<Passage> passages;
    double left = max_thickness;
    for (std::size_t i = 0; i < runs.size() && left > 0; ++i) {
        const auto [from, to, owner, material] = runs[i];
        const VolumeId volume = owner->voxels.volume().id();
        const double end = std::min(to, from + left);
        const double next = i + 1 < runs.size() ? runs[i + 1].from : ray.max_distance;
        Passage passage{{ray.origin + ahead * from, -ahead, from, volume, material},
                        {ray.origin + ahead * end, ahead, end, volume, material},
                        end == to && next - to > 100 * hair};
        if (passages.empty() || passages.back().emerges) {
            passage.entry.normal = normal_at(passage.entry, ahead, *owner);
        }
        if (passage.emerges) passage.exit.normal = normal_at(passage.exit, -ahead, *owner);
        passages.push_back(passage);
        left -= to - from;
    }
    return passages;
}

Result<std::optional<double>> world_ground_height(const VolumeFinder& volumes, double x, double z,
                                                  const QueryFilter& filter) {
    Checks checks;
    checks.range("X", x, -max_coordinate, max_coordinate, "m")
        .range("Z", z, -max_coordinate, max_coordinate, "m");
    if (checks.failed()) return checks.error();
    if (auto known = check(filter, volumes); !known) return known.error();
    // From just above the volumes there, so that those elsewhere have no say in the last bits.
    double top = 0;
    for (const VolumeView* volume : volumes.along({x, volumes.top(), z}, {0, -1, 0}, infinity))
        top = std::max(top, volume->frame().to_world(volume->extent()).max.y);
    if (filter.water && volumes.water() != nullptr)
        top = std::max(top, volumes.water()->top_at(x, z));
    const auto hit = first_hit(volumes, {{x, top, z}, {0, -1, 0}, infinity}, filter);
    if (!hit) return hit.error();
    return *hit ? std::optional((*hit)->point.y) : std::nullopt;
}

}  // namespace karst::detail
