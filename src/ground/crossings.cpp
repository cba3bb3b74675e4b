#include "ground/crossings.hpp"

#include "core/maths.hpp"

namespace karst::detail {
namespace {

using Entries = std::vector<Buckets<Crossings::Crossing>::Entry>;

/// The least and the greatest Y of the triangle in the plane at `z`.
std::pair<double, double> span_at(const std::array<Vec3, 3>& corners, double z) {
    std::pair span{Extent::huge, -Extent::huge};
    for (int i = 0; i < 3; ++i) {
        const Vec3 a = corners[i];
        const Vec3 b = corners[(i + 1) % 3];
        if ((a.z < z) == (b.z < z)) continue;
        const double y = a.y + (b.y - a.y) * (z - a.z) / (b.z - a.z);
        span = {std::min(span.first, y), std::max(span.second, y)};
    }
    return span;
}

void add_crossings(const std::array<Vec3, 3>& corners, const VoxelBox& rows, Entries& entries) {
    const double area = turn(corners[1] - corners[0], corners[2] - corners[0]);
    if (area == 0) return;
    const bool leaves = area > 0;
    const auto [low, high] = std::minmax({corners[0].z, corners[1].z, corners[2].z});
    for (int z = floor_to_grid(low) + 1; z < high; ++z) {
        constexpr double rounding = 1e-6;
        const auto [first, last] = span_at(corners, z);
        for (int y = floor_to_grid(first - rounding) + 1; y < last + rounding; ++y) {
            const Vec3 row = corner_of({0, y, z});
            const Vec3 a = corners[0] - row;
            const Vec3 b = corners[1] - row;
            const Vec3 c = corners[2] - row;
            if (turns_left(a, b) != leaves || turns_left(b, c) != leaves ||
                turns_left(c, a) != leaves) {
                continue;
            }
            const double x = (turn(b, c) * a.x + turn(c, a) * b.x + turn(a, b) * c.x) / area;
            entries.emplace_back(
                static_cast<std::uint32_t>(rows.index({0, y, z})),
                Crossings::Crossing{static_cast<std::int16_t>(floor_to_grid(x) + 1),
                                    static_cast<std::int16_t>(leaves ? -1 : 1)});
        }
    }
}

Entries find_crossings(const GridMesh& mesh, const VoxelBox& rows) {
    Entries entries;
    for (const auto& triangle : mesh.triangles)
        add_crossings(mesh.corners(triangle), rows, entries);
    return entries;
}

}  // namespace

Crossings::Crossings(const GridMesh& mesh, const VoxelBox& box)
    : rows_{{0, box.min.y, box.min.z}, {1, box.max.y, box.max.z}},
      crossings_(static_cast<std::size_t>(rows_.count()), find_crossings(mesh, rows_)) {}

std::array<int, brick_side> Crossings::counts_from(VoxelPos first) const {
    std::array<int, brick_side> counts{};
    for (const Crossing crossing : crossings_[rows_.index({0, first.y, first.z})]) {
        for (int i = 0; i < brick_side; ++i)
            counts[i] += first.x + i >= crossing.x ? crossing.step : 0;
    }
    return counts;
}

}  // namespace karst::detail
