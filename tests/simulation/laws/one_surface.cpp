#include "simulation/laws/one_surface.hpp"

#include <algorithm>

#include "simulation/laws/law.hpp"
#include "support/random.hpp"

namespace karst::simulation {
namespace {

using test::must;

constexpr int rays_for_each_volume = 150;
// Metres.
constexpr double longest_small_volume = 40;
constexpr double margin = 2;
/// Two surfaces that are nearer to each other than this flicker.
constexpr double least_depth = 0.0005;

struct Facet {
    VolumeId volume;
    std::array<WorldPos, 3> corners;
};

struct Crossing {
    VolumeId volume;
    double distance;
    Vec3 normal;
};

std::vector<Facet> facets_in(const World& world, const Bounds& box, const QueryFilter& ground) {
    std::vector<Facet> facets;
    for (const Piece& piece : must(world.snapshot(box)).mesh()) {
        if (std::ranges::count(ground.volumes, piece.id.volume) == 0) continue;
        const auto corner = [&](std::size_t i) {
            const Float3 at = piece.mesh.positions[piece.mesh.indices[i]];
            return piece.transform.to_world({at.x, at.y, at.z});
        };
        for (std::size_t i = 0; i < piece.mesh.indices.size(); i += 3)
            facets.push_back({piece.id.volume, {corner(i), corner(i + 1), corner(i + 2)}});
    }
    return facets;
}

/// From the front.
std::optional<Crossing> crossing_of(const Facet& facet, const Ray& ray) {
    const Vec3 a = facet.corners[0] - ray.origin;
    const Vec3 b = facet.corners[1] - ray.origin;
    const Vec3 c = facet.corners[2] - ray.origin;
    const Vec3 normal = normalized(cross(b - a, c - a));
    if (dot(cross(a, b), ray.direction) >= 0 || dot(cross(b, c), ray.direction) >= 0 ||
        dot(cross(c, a), ray.direction) >= 0 || dot(a, normal) > 0)
        return {};
    return Crossing{facet.volume, dot(a, normal) / dot(ray.direction, normal), normal};
}

void check_hit(const World& world, const std::vector<Facet>& facets, const Ray& ray,
               const Hit& hit) {
    // A mesh has a vertex in each cell that the surface crosses, or else one that precedes it has.
    const double reach = 2 * world.volume(hit.volume).value().def().voxel_size;
    bool is_drawn = false;
    std::vector<Crossing> crossings;
    for (const Facet& facet : facets) {
        const Vec3 away = facet.corners[0] - hit.point;
        if (dot(away, away) > margin * margin) continue;
        const std::optional<Crossing> crossing = crossing_of(facet, ray);
        if (crossing) crossings.push_back(*crossing);
        is_drawn = is_drawn || length(away) < reach ||
                   (crossing && std::abs(crossing->distance - hit.distance) < reach);
    }
    require(is_drawn, "no surface is missing from the meshes", text("at ", hit.point));
    if (crossings.size() < 2) return;
    std::ranges::sort(crossings, {}, &Crossing::distance);
    const Crossing& first = crossings[0];
    const Crossing& second = crossings[1];
    require(first.volume == second.volume || second.distance - first.distance > least_depth ||
                dot(first.normal, second.normal) < 0.99999,
            "no surface is in the meshes of two volumes",
            text("at ", hit.point, ", of ", world.volume(first.volume).value().def().name, " and ",
                 world.volume(second.volume).value().def().name, ", facing ", first.normal));
}

}  // namespace

void check_surface(const World& world, const std::vector<Volume>& ground) {
    QueryFilter filter;
    for (const Volume& volume : ground) filter.volumes.push_back(volume.id());
    test::Random random(1);
    for (const Volume& volume : ground) {
        const Bounds box = volume.bounds();
        const Vec3 size = box.max - box.min;
        if (length(size) > longest_small_volume) continue;
        const Vec3 around = Vec3{1, 1, 1} * (2 * margin);
        const std::vector<Facet> facets =
            facets_in(world, {box.min - around, box.max + around}, filter);
        for (int i = 0; i < rays_for_each_volume; ++i) {
            const Vec3 share = random.offset(0.5) + Vec3{0.5, 0.5, 0.5};
            const WorldPos aim =
                box.min + Vec3{share.x * size.x, share.y * size.y, share.z * size.z};
            const Vec3 way = normalized(random.offset(1));
            const Ray ray{aim - way * margin, way, 2 * margin};
            const std::optional<Hit> hit = must(world.ray(ray, filter));
            if (hit && hit->distance > 0) check_hit(world, facets, ray, *hit);
        }
    }
}

}  // namespace karst::simulation
