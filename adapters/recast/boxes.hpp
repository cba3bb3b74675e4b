#pragma once

#include <algorithm>
#include <karst/geometry.hpp>

namespace karst::recast {

constexpr Bounds joined(const Bounds& box, WorldPos at) {
    return {{std::min(box.min.x, at.x), std::min(box.min.y, at.y), std::min(box.min.z, at.z)},
            {std::max(box.max.x, at.x), std::max(box.max.y, at.y), std::max(box.max.z, at.z)}};
}

constexpr Bounds grown(const Bounds& box, Vec3 by) { return {box.min - by, box.max + by}; }

constexpr WorldPos middle(const Bounds& box) { return box.min + (box.max - box.min) / 2; }

constexpr bool overlap(const Bounds& a, const Bounds& b) {
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y &&
           a.min.z <= b.max.z && b.min.z <= a.max.z;
}

constexpr bool holds(const Bounds& box, WorldPos point) { return overlap(box, {point, point}); }

/// The part that a world takes queries for.
constexpr Bounds within_world(const Bounds& box) {
    const auto clamp = [](WorldPos at) {
        for (double* metres : {&at.x, &at.y, &at.z})
            *metres = std::clamp(*metres, -max_coordinate, max_coordinate);
        return at;
    };
    return {clamp(box.min), clamp(box.max)};
}

}  // namespace karst::recast
