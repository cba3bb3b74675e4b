#pragma once

#include <cmath>

#include <karst/geometry.hpp>

namespace karst::detail {

constexpr Vec3 widened(Float3 v) { return {v.x, v.y, v.z}; }

constexpr Float3 in_floats(Vec3 v) {
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

/// The nearest point of a grid with so many steps to the unit.
inline Vec3 rounded(Vec3 point, double steps) {
    return Vec3{std::round(point.x * steps), std::round(point.y * steps),
                std::round(point.z * steps)} /
           steps;
}

}  // namespace karst::detail
