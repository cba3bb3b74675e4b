#include "rules/stamp_grid.hpp"

#include <initializer_list>
#include <numbers>

namespace karst::detail {
namespace {

double round_scale(double scale) {
    const double step = std::sqrt(std::numbers::sqrt2);
    int exponent = 0;
    const double fraction = std::frexp(scale, &exponent);
    for (const double rung : {0.5, 0.5 * step, 0.5 * std::numbers::sqrt2, 1 / step}) {
        if (fraction < rung * std::sqrt(step)) return std::ldexp(rung, exponent);
    }
    return std::ldexp(1.0, exponent);
}

double round_shear(double offset, double scale) {
    return std::floor(offset / scale * 8 + 0.5) / 8 * scale;
}

}  // namespace

StampGrid grid_for(const Affine& to_volume) {
    const auto& [x, y, z, origin] = to_volume;
    // Square axes in which the map is triangular, with a positive diagonal.
    const Vec3 u = normalized(x);
    const Vec3 v = normalized(y - u * dot(y, u));
    const Vec3 w = cross(u, v) * (dot(cross(u, v), z) < 0 ? -1 : 1);

    // One axis at a time: a, b and c are what the grid's axes become in the volume, and each
    // rounding allows for those before it, so that a strong shear cannot magnify them.
    Affine grid;
    grid.x.x = round_scale(dot(x, u));
    const Vec3 a = x / grid.x.x;

    grid.y.y = round_scale(dot(y, v));
    grid.y.x = round_shear(dot(y, u) / dot(a, u), grid.y.y);
    const Vec3 b = (y - a * grid.y.x) / grid.y.y;

    grid.z.z = round_scale(dot(z, w));
    grid.z.y = round_shear(dot(z, v) / dot(b, v), grid.z.z);
    grid.z.x = round_shear(dot(z - b * grid.z.y, u) / dot(a, u), grid.z.z);
    const Vec3 c = (z - a * grid.z.x - b * grid.z.y) / grid.z.z;

    const double volume = dot(cross(a, b), c);
    const Affine rows{cross(b, c) / volume, cross(c, a) / volume, cross(a, b) / volume};
    return {grid,
            {rows.pull_back({.x = 1}), rows.pull_back({.y = 1}), rows.pull_back({.z = 1}),
             -rows.pull_back(origin)}};
}

}  // namespace karst::detail
