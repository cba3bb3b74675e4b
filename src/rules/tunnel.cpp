#include "rules/tunnel.hpp"

#include "rules/shapes.hpp"
#include "volume/queries.hpp"

namespace karst::detail {
namespace {

constexpr Vec3 up{.y = 1};

WorldPos feet_of(const Capsule& body) {
    return (body.from.y < body.to.y ? body.from : body.to) - up * body.radius;
}

double height_of(const Capsule& body) {
    return std::abs(body.to.y - body.from.y) + 2 * body.radius;
}

/// How far the ground at a point lies above it, if it is no further than `limit` either way.
Result<std::optional<double>> ground_offset(const VolumeFinder& volumes, WorldPos point,
                                            double limit) {
    const auto hit = cast_world_ray(volumes, {point + up * limit, -up, 2 * limit});
    if (!hit) return hit.error();
    return *hit && (*hit)->distance > 0 ? std::optional(limit - (*hit)->distance) : std::nullopt;
}

// The ground under the feet is a poor guide to the line of the floor, and its error would add up
// from dig to dig. So the floor is laid from a little behind the player.
Result<WorldPos> start_of_floor(const VolumeFinder& volumes, const TunnelDef& tunnel) {
    const double height = height_of(tunnel.body);
    const double voxel = tunnel.voxel_size;
    const auto under = ground_offset(volumes, feet_of(tunnel.body), 0.75 * height);
    if (!under) return under.error();
    const WorldPos feet = feet_of(tunnel.body) + up * under->value_or(0);
    const Vec3 back = -tunnel.aim / dot(tunnel.aim, heading_of(tunnel.aim));
    const Vec3 run = back * std::max(tunnel.body.radius, 1.5 * voxel);

    if (tunnel.is_blocky) {
        // The feet are on one tread of a stair, and the line is the mean of the last few.
        constexpr int samples = 12;
        double sum = 0;
        for (int i = 0; i < samples; ++i) {
            const auto offset = ground_offset(volumes, feet + back * (voxel * i / 2), 1.25 * voxel);
            if (!offset) return offset.error();
            sum += offset->value_or(0);
        }
        return feet + up * std::clamp(sum / samples, -0.45 * voxel, 0.45 * voxel);
    }
    // Voxels round off the corner between floor and face, and a player who presses on stands a
    // little way up it. Ground that is much lower is another floor, from which they have climbed.
    const double limit = std::max(height / 4, voxel / 2) + std::max(0.0, run.y);
    const auto behind = ground_offset(volumes, feet + run, limit);
    if (!behind) return behind.error();
    return feet + run + up * std::min(0.0, behind->value_or(0));
}

/// The offset from a point to the middle between the walls, if it is in a tunnel of that radius. A
/// player who presses on slides a little to one side, and the tunnel should not follow.
Result<Vec3> to_middle(const VolumeFinder& volumes, WorldPos point, Vec3 side, double radius) {
    const double widest = 2.3 * radius;
    const auto left = cast_world_ray(volumes, {point, -side, widest});
    if (!left) return left.error();
    const auto right = cast_world_ray(volumes, {point, side, widest});
    if (!right) return right.error();
    if (!*left || !*right || (*left)->distance + (*right)->distance > widest) return Vec3{};
    return side * (((*right)->distance - (*left)->distance) / 2);
}

}  // namespace

bool is_walkable(Vec3 aim) {
    constexpr double sine_of_steepest = 0.66;  // A little over 41 degrees.
    return std::abs(aim.y) <= sine_of_steepest;
}

Result<std::optional<Hit>> find_obstruction(const VolumeFinder& volumes, const Capsule& body,
                                            Vec3 aim) {
    // Slimmer than the body and clear of the floor, so that it meets only what is ahead.
    const double radius = 0.8 * body.radius;
    const double height = height_of(body);
    const WorldPos feet = feet_of(body);
    const Capsule trunk{feet + up * std::min(height / 5 + radius, height - radius),
                        feet + up * (height - radius), radius};
    auto hit = sweep_world(volumes, trunk, heading_of(aim) * (1.25 * body.radius), {});
    if (!hit || !*hit) return hit;
    const auto can_move = [&](const VolumeView* volume) {
        return volume->id() == (*hit)->volume && volume->traits().is_movable;
    };
    const bool is_ahead = dot((*hit)->normal, heading_of(aim)) < -0.25;
    if (is_ahead && std::ranges::none_of(volumes.around((*hit)->point), can_move)) return hit;
    return std::optional<Hit>();
}

Result<std::vector<Shape>> tunnel_shapes(const VolumeFinder& volumes, const TunnelDef& tunnel) {
    const Result<WorldPos> floor = start_of_floor(volumes, tunnel);
    if (!floor) return floor.error();
    const Vec3 aim = tunnel.aim;
    const Vec3 heading = heading_of(aim);
    const Rotation rotation = turn_along(aim);
    const Vec3 normal = rotation * up;
    const double radius = std::max(tunnel.width / 2, 2 * tunnel.body.radius);
    // The roof's axis is about where the eye is, and the roof never cuts into the floor.
    const double wall = std::max(1.1 * radius, 0.9 * height_of(tunnel.body) * dot(aim, heading));

    // Walls of cubes would draw it onto the axes of their grid.
    const Result<Vec3> shift = tunnel.is_blocky ? Vec3{}
                                                : to_middle(volumes, *floor + normal * (wall / 2),
                                                            cross(up, heading), radius);
    if (!shift) return shift.error();
    const WorldPos start = *floor + *shift;
    const WorldPos axis = start + normal * wall;
    const double own = dot(tunnel.body.from + (tunnel.body.to - tunnel.body.from) / 2 - axis, aim);
    const double end = std::max(own, dot(tunnel.target - axis, aim));
    const Vec3 aside = tunnel.target - (axis + aim * end);
    if (length(aside) > wall + radius) return std::vector<Shape>();
    const double run = std::max(end, radius / 2);
    const WorldPos last = start + aim * run;
    // The face is round, so that a player who presses on slides to the middle of it. It comes
    // first, to be where the dig's cue is.
    return std::vector<Shape>{
        Cylinder{last, last + normal * wall, radius},
        Capsule{axis + aim * own, axis + aim * end, radius},
        Box{start + normal * (wall / 2) + aim * (run / 2), {2 * radius, wall, run}, rotation}};
}

}  // namespace karst::detail
