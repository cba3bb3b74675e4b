#pragma once

#include <algorithm>
#include <limits>

#include <karst/geometry.hpp>

namespace karst::detail {

/// The smallest box along the axes around some points.
struct Extent {
    static constexpr double huge = std::numeric_limits<double>::max();

    Vec3 min = {huge, huge, huge}, max = {-huge, -huge, -huge};

    void add(Vec3 p) {
        min = {std::min(min.x, p.x), std::min(min.y, p.y), std::min(min.z, p.z)};
        max = {std::max(max.x, p.x), std::max(max.y, p.y), std::max(max.z, p.z)};
    }
    Vec3 centre() const { return (min + max) / 2; }
    Vec3 half_size() const { return (max - min) / 2; }
};

}  // namespace karst::detail
