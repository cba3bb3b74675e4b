#include "core/maths.hpp"

#include <numbers>

namespace karst::detail {

// The C library's sine differs between systems in its last bits; this series does not.
double sin_degrees(double degrees) {
    double angle = std::remainder(degrees, 360.0);
    if (angle > 90) angle = 180 - angle;
    if (angle < -90) angle = -180 - angle;
    if (std::abs(angle) == 90) return angle / 90;
    const double x = angle * (std::numbers::pi / 180);
    double series = 1;
    for (int n = 22; n >= 2; n -= 2) series = 1 - series * x * x / (n * (n + 1));
    return x * series;
}

double cos_degrees(double degrees) { return sin_degrees(std::remainder(degrees, 360.0) + 90); }

Rotation unit(Rotation r) {
    const double size = std::sqrt(r.x * r.x + r.y * r.y + r.z * r.z + r.w * r.w);
    return {r.x / size, r.y / size, r.z / size, r.w / size};
}

Vec3 turned_extent(Rotation rotation, Vec3 half_size) {
    Vec3 extent;
    for (const Vec3 edge :
         {Vec3{.x = half_size.x}, Vec3{.y = half_size.y}, Vec3{.z = half_size.z}}) {
        const Vec3 turned = rotation * edge;
        extent = extent + Vec3{std::abs(turned.x), std::abs(turned.y), std::abs(turned.z)};
    }
    return extent;
}

double distance_to(const VoxelBox& box, Vec3 point) {
    const Vec3 below = corner_of(box.min) - point;
    const Vec3 above = point - corner_of(box.max);
    return length({std::max({below.x, above.x, 0.0}), std::max({below.y, above.y, 0.0}),
                   std::max({below.z, above.z, 0.0})});
}

}  // namespace karst::detail

namespace karst {

Rotation Rotation::about(Vec3 axis, double degrees) {
    const Vec3 part = normalized(axis) * detail::sin_degrees(degrees / 2);
    return {part.x, part.y, part.z, detail::cos_degrees(degrees / 2)};
}

Rotation Rotation::from_degrees(Vec3 degrees) {
    return about({.z = 1}, degrees.z) * about({.y = 1}, degrees.y) * about({.x = 1}, degrees.x);
}

}  // namespace karst
