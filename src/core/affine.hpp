#pragma once

#include <karst/geometry.hpp>

namespace karst::detail {

/// A map that keeps straight lines straight: what the three axes and the origin become.
struct Affine {
    Vec3 x = {1, 0, 0}, y = {0, 1, 0}, z = {0, 0, 1};
    Vec3 origin = {};

    constexpr Vec3 of_offset(Vec3 v) const { return x * v.x + y * v.y + z * v.z; }
    constexpr Vec3 of_point(Vec3 p) const { return of_offset(p) + origin; }
    /// The gradient before the map, of a function whose gradient after it is `g`.
    constexpr Vec3 pull_back(Vec3 g) const { return {dot(x, g), dot(y, g), dot(z, g)}; }

    /// Half the edges of the box along the axes that holds a mapped box.
    Vec3 extent(Vec3 half_size) const {
        const auto size = [](Vec3 v) { return Vec3{std::abs(v.x), std::abs(v.y), std::abs(v.z)}; };
        return Affine{size(x), size(y), size(z)}.of_offset(half_size);
    }

    friend bool operator==(const Affine&, const Affine&) = default;
};

}  // namespace karst::detail
