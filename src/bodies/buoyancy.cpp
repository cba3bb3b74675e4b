#include "bodies/buoyancy.hpp"

#include "core/maths.hpp"

namespace karst::detail {
namespace {

constexpr double water_density = 1000, gravity = 9.81;
/// Per second, for a body as dense as water: at any speed, and for each of its lengths a second.
constexpr double viscous_drag = 2, form_drag = 0.5;

Vec3 half_size_of(const Body& body) {
    const auto [x, y, z] = body.moments * (1.5 / body.mass);
    const auto root = [](double square) { return std::sqrt(std::max(square, 1e-6)); };
    return {root(y + z - x), root(z + x - y), root(x + y - z)};
}

}  // namespace

std::optional<WaterPush> push_of_water(const VolumeFinder& volumes, const Body& body,
                                       double cubic_metres, const Motion& motion, double seconds) {
    const Rotation turn = motion.state.transform.rotation;
    const WorldPos centre = motion.state.transform.to_world(body.centre);
    const Vec3 half = half_size_of(body);
    const double reach = turned_extent(turn, half).y;
    std::optional<WaterSample> water;
    for (const double share : {0.0, 0.5, 0.99}) {
        if (!water)
            water = volumes.water()->roughly_at(volumes, centre - Vec3{0, share * reach, 0});
    }
    if (!water) return {};

    // Each of 27 parts of the box displaces water as far as it is under the surface.
    constexpr double parts = 27;
    double wet = 0;
    Vec3 moment;
    VoxelBox{{-1, -1, -1}, {2, 2, 2}}.for_each([&](VoxelPos part) {
        const Vec3 arm =
            turn * (Vec3{part.x * half.x, part.y * half.y, part.z * half.z} * (2.0 / 3));
        const double share =
            std::clamp((water->surface - centre.y - arm.y) / (2 * reach / 3) + 0.5, 0.0, 1.0) /
            parts;
        wet += share;
        moment = moment + arm * share;
    });
    // Half as much water as it displaces moves with it, which also keeps a light body steady.
    const double displaced = water_density * cubic_metres * wet,
                 inertia = body.mass + displaced / 2;
    const double lift = gravity * (1 + (displaced - body.mass) / inertia);
    const Vec3 torque =
        turn.inverse() *
        cross(moment, {0, water_density * cubic_metres * gravity * body.mass / inertia, 0});
    const Vec3 spin =
        motion.state.spin +
        turn *
            Vec3{torque.x / body.moments.x, torque.y / body.moments.y, torque.z / body.moments.z} *
            seconds;

    const Vec3 slip = motion.velocity_at(centre) - water->flow;
    const double drag =
        (viscous_drag + form_drag * length(slip) / length(half)) * 1.5 * displaced / inertia;
    const double kept = 1 / (1 + drag * seconds);
    return WaterPush{water->flow + slip * kept + Vec3{0, lift * seconds, 0}, spin * kept,
                     water->flow == Vec3{}};
}

}  // namespace karst::detail
