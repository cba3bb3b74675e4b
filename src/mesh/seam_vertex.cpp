#include "mesh/seam_vertex.hpp"

#include <algorithm>
#include <cmath>

#include "mesh/kernel.hpp"

namespace karst::detail {
namespace {

Vec3 widened(HalfPos p) { return {1.0 * p.x, 1.0 * p.y, 1.0 * p.z}; }

Vec3 centre_of(const Leaf& leaf) { return widened(leaf.min) + Vec3{0.5, 0.5, 0.5} * leaf.size; }

double distance_of(const Leaf& leaf) { return (leaf.steps() + 0.5) * leaf.size; }

Vec3 on_vertex_grid(Vec3 v) {
    const auto round = [](double part) {
        constexpr int lift = 16 * vertex_grid;  // So that cutting off rounds down.
        return static_cast<double>(static_cast<int>(part * vertex_grid + (lift + 0.5)) - lift) /
               vertex_grid;
    };
    return {round(v.x), round(v.y), round(v.z)};
}

Vec3 normal_of(Vec3 gradient) { return gradient == Vec3{} ? Vec3{.y = 1} : normalized(gradient); }

/// By central differences at the leaf's own level.
Vec3 gradient_at(const Leaf& leaf) {
    const Steps* const at = leaf.grid->distance() + leaf.index;
    const VoxelPos size = leaf.grid->box().size();
    const auto rise = [at](int stride) { return static_cast<double>(at[stride] - at[-stride]); };
    return {rise(1), rise(size.x), rise(size.x * size.y)};
}

}  // namespace

SeamVertex vertex_in(const DualCell& cell, HalfPos point) {
    const int unit = std::ranges::min(cell, {}, &Leaf::size).size;
    const double per_unit = 1.0 / unit;
    std::array<Vec3, 8> centres;
    std::array<double, 8> distances{};
    for (int corner = 0; corner < 8; ++corner) {
        centres[corner] = (centre_of(cell[corner]) - widened(point)) * per_unit;
        distances[corner] = distance_of(cell[corner]) * per_unit;
    }
    Vec3 sum;
    int crossings = 0;
    std::array<Vec3, 3> runs{};
    std::array<double, 3> rises{};
    for (int axis = 0; axis < 3; ++axis) {
        for (int edge = 0; edge < 4; ++edge) {
            const int low = (edge & 1) << (axis + 1) % 3 | edge >> 1 << (axis + 2) % 3;
            const int high = low | 1 << axis;
            const Vec3 run = centres[high] - centres[low];
            const double rise = distances[high] - distances[low];
            runs[axis] = runs[axis] + run;
            rises[axis] += rise;
            if (distances[low] * distances[high] > 0) continue;
            sum = sum + centres[low] - run * (distances[low] / rise);
            ++crossings;
        }
    }
    // The gradient that gives these rises along the three runs, but for a positive factor.
    const Vec3 gradient = cross(runs[1], runs[2]) * rises[0] + cross(runs[2], runs[0]) * rises[1] +
                          cross(runs[0], runs[1]) * rises[2];
    return {widened(point) + on_vertex_grid(sum / crossings) * unit, normal_of(gradient)};
}

SeamVertex vertex_between(const Leaf& low, const Leaf& high) {
    const int unit = std::min(low.size, high.size);
    const auto from = static_cast<float>(distance_of(low));
    const auto to = static_cast<float>(distance_of(high));
    const double part =
        std::clamp<double>(std::nearbyint(from / (from - to) * vertex_grid), 1, vertex_grid - 1) /
        vertex_grid;
    const Vec3 run = (centre_of(high) - centre_of(low)) / unit;
    return {centre_of(low) + on_vertex_grid(run * part) * unit,
            normal_of(gradient_at(low) * (1 - part) + gradient_at(high) * part)};
}

}  // namespace karst::detail
