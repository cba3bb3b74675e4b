#pragma once

#include <algorithm>

#include <karst/geometry.hpp>

// Boxes along the world's axes. Their sides belong to them.
namespace karst::detail {

constexpr Bounds bounds_around(WorldPos centre, double radius) {
    return {centre - Vec3{radius, radius, radius}, centre + Vec3{radius, radius, radius}};
}

constexpr Bounds grown(const Bounds& box, double margin) {
    return {box.min - Vec3{margin, margin, margin}, box.max + Vec3{margin, margin, margin}};
}

constexpr Bounds joined(const Bounds& a, const Bounds& b) {
    return {{std::min(a.min.x, b.min.x), std::min(a.min.y, b.min.y), std::min(a.min.z, b.min.z)},
            {std::max(a.max.x, b.max.x), std::max(a.max.y, b.max.y), std::max(a.max.z, b.max.z)}};
}

constexpr bool bounds_meet(const Bounds& a, const Bounds& b) {
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y &&
           a.min.z <= b.max.z && b.min.z <= a.max.z;
}

constexpr bool contains(const Bounds& box, WorldPos point) {
    return bounds_meet(box, {point, point});
}

constexpr bool contains(const Bounds& box, const Bounds& inner) {
    return contains(box, inner.min) && contains(box, inner.max);
}

}  // namespace karst::detail
