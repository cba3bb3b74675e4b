#include "bodies/burial.hpp"

#include <algorithm>
#include <limits>

#include "core/bounds.hpp"
#include "volume/queries.hpp"
#include "volume/query_filter.hpp"

namespace karst::detail {
namespace {

/// The depth at which a body may rest: in voxels, since a mesh cuts the corners of its rock; and
/// at least so many metres, unless distances end before that.
constexpr double resting_voxels = 0.35, resting_metres = 0.05;
/// Hulls cut off up to this share of a round body, which may so lie in the ground.
constexpr double hull_shortfall = 0.07;
/// Metres. The search for the open starts with this step, and ends as near to the surface.
constexpr double least_shift = 0.04;

/// Besides up. Those to the side rise a little, to clear an uneven floor.
constexpr std::array<Vec3, 9> other_ways = {{{4, 1, 0},
                                             {-4, 1, 0},
                                             {0, 1, 4},
                                             {0, 1, -4},
                                             {3, 1, 3},
                                             {-3, 1, 3},
                                             {3, 1, -3},
                                             {-3, 1, -3},
                                             {0, -1, 0}}};

/// One volume's rock, for many points that lie near each other.
class RockProbe {
public:
    explicit RockProbe(const VolumeState& volume)
        : volume_(volume), voxels_(volume), rock_(rock_of(volume, voxels_)) {}

    Result<> pin(const VoxelBox& box) { return rock_.pin(box); }

    bool is_deeper(WorldPos point, double voxels) {
        const Vec3 at = volume_.frame().to_voxels(point);
        const VoxelPos voxel = voxel_at(at);
        if (!volume_.bounds().contains(voxel)) return false;
        if (chunk_ != chunk_of(voxel)) {
            chunk_ = chunk_of(voxel);
            is_air_ = volume_.side(voxels_of(*chunk_)) == Side::air;
        }
        if (is_air_ || (voxels > 0 && !rock_.material(voxel))) return false;
        return rock_.sample(at).distance < -voxels;
    }

private:
    const VolumeState& volume_;
    PinnedVoxels voxels_;
    RockView rock_;
    std::optional<ChunkPos> chunk_;
    bool is_air_ = false;
};

}  // namespace

Result<bool> Burial::is_buried() const {
    return is_in_rock(shape_.probes, {}, Depth::beyond_contact);
}

Result<bool> Burial::is_middle_buried() const {
    return is_in_rock(std::span(shape_.probes).first(1), {}, Depth::beyond_contact);
}

Result<Vec3> Burial::way_out() const {
    std::vector<Vec3> points = shape_.probes;
    for (const std::vector<Vec3>& hull : shape_.body.hulls)
        points.insert(points.end(), hull.begin(), hull.end());
    const auto up = distance_out(points, {.y = 1}, std::numeric_limits<double>::infinity());
    if (!up) return up.error();
    Vec3 best{.y = up->value_or(0)};
    double limit = std::min(best.y / 2, 4 * shape_.radius + 4);
    for (const Vec3 way : other_ways) {
        const auto distance = distance_out(points, normalized(way), limit);
        if (!distance) return distance.error();
        if (!*distance) continue;
        const Vec3 shift = normalized(way) * **distance;
        const Result<bool> has_ground = has_ground_under(shift);
        if (!has_ground) return has_ground.error();
        if (!*has_ground) continue;
        best = shift;
        limit = **distance;
    }
    return best;
}

Result<bool> Burial::is_in_rock(std::span<const Vec3> points, Vec3 shift, Depth depth) const {
    Transform place = body_.frame().transform();
    place.position = place.position + shift;
    for (const VolumeState* other : volumes_.around(bounds_at(place, points))) {
        if (other == &body_ || !other->traits().is_solid || !counts_(*other)) continue;
        Result<bool> is_in = is_in_rock_of(*other, points, place, depth);
        if (!is_in || *is_in) return is_in;
    }
    return false;
}

Result<bool> Burial::is_in_rock_of(const VolumeState& other, std::span<const Vec3> points,
                                   const Transform& place, Depth depth) const {
    const VoxelBox box = other.frame().to_voxels(bounds_at(place, points)) & other.bounds();
    if (box.empty() || other.side(box) == Side::air) return false;
    RockProbe rock(other);
    if (auto pinned = rock.pin(box); !pinned) return pinned.error();
    const double resting =
        std::clamp(resting_metres / other.frame().voxel_size(), resting_voxels, 0.75 * band);
    return std::ranges::any_of(points, [&](Vec3 point) {
        if (depth == Depth::any) return rock.is_deeper(place.to_world(point), 0);
        const Vec3 inner = point + (shape_.body.centre - point) * hull_shortfall;
        return rock.is_deeper(place.to_world(point), resting) &&
               rock.is_deeper(place.to_world(inner), 0);
    });
}

// Steps grow, so that a body under a mountain costs little more than one under a mound.
Result<std::optional<double>> Burial::distance_out(std::span<const Vec3> points, Vec3 direction,
                                                   double limit) const {
    double inside = 0;
    std::optional<double> outside;
    while (!outside || *outside - inside > least_shift) {
        const double tried = outside ? (inside + *outside) / 2 : inside * 1.2 + 2 * least_shift;
        if (tried > limit) return std::optional<double>();
        const Result<bool> is_in = is_in_rock(points, direction * tried, Depth::any);
        if (!is_in) return is_in.error();
        if (*is_in) {
            inside = tried;
        } else {
            outside = tried;
        }
    }
    return outside;
}

Result<bool> Burial::has_ground_under(Vec3 shift) const {
    constexpr double longest_drop = 500;
    const WorldPos from = body_.frame().transform().to_world(shape_.probes[0]) + shift;
    QueryFilter ground;
    for (const VolumeState* other : volumes_.around({from - Vec3{.y = longest_drop}, from})) {
        if (!other->motion() && counts_(*other)) ground.volumes.push_back(other->id());
    }
    if (ground.volumes.empty()) return false;
    const auto hit = cast_world_ray(volumes_.finder(), {from, {0, -1, 0}, longest_drop}, ground);
    return hit ? Result(hit->has_value()) : hit.error();
}

Bounds Burial::bounds_at(const Transform& place, std::span<const Vec3> points) const {
    const Vec3 centre = shape_.body.centre;
    const double spare = 2 * body_.frame().voxel_size();
    if (points.size() == 1)
        return bounds_around(place.to_world(points[0]), length(points[0] - centre) + spare);
    const Vec3 shift = place.position - body_.frame().transform().position;
    const Bounds now = body_.frame().to_world(body_.bounds().grown(1));
    return {now.min + shift, now.max + shift};
}

}  // namespace karst::detail
