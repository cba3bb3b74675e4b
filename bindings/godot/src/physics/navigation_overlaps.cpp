#include "physics/navigation_overlaps.hpp"

#include <cmath>
#include <map>
#include <set>

namespace karst::godot {
namespace {

using Point = std::array<float, 3>;

struct Triangle {
    gd::PackedInt32Array indices;
    std::array<Point, 3> corners;  ///< As the map rounds them, in ascending order.
    double area = 0;               ///< Twice that of its shadow on level ground.
};

}  // namespace

void remove_overlaps(const gd::NavigationMesh& mesh, gd::Vector3 cell) {
    const auto vertices = gd::unpacked<gd::Vector3>(mesh.get_vertices());
    const auto rounded = [&](gd::Vector3 at) {
        return Point{std::floor(at.x / cell.x), std::floor(at.y / cell.y),
                     std::floor(at.z / cell.z)};
    };
    std::vector<Triangle> triangles;
    for (std::int64_t i = 0, count = mesh.get_polygon_count(); i < count; ++i) {
        const gd::PackedInt32Array polygon = mesh.get_polygon(i);
        const auto indices = gd::unpacked<std::uint32_t>(polygon);
        const gd::Vector3 a = vertices.at(indices.at(0));
        const gd::Vector3 b = vertices.at(indices.at(1));
        const gd::Vector3 c = vertices.at(indices.at(2));
        const Vec3 normal =
            cross(gd::point_of(b) - gd::point_of(a), gd::point_of(c) - gd::point_of(a));
        triangles.push_back({polygon, {rounded(a), rounded(b), rounded(c)}, std::abs(normal.y)});
        std::ranges::sort(triangles.back().corners);
    }
    // The largest go first, so that what is lost is slivers.
    std::ranges::stable_sort(triangles, std::greater(), &Triangle::area);

    mesh.clear_polygons();
    std::set<std::array<Point, 3>> seen;
    std::map<std::pair<Point, Point>, int> uses;
    for (const Triangle& triangle : triangles) {
        const auto& [a, b, c] = triangle.corners;
        if (a == b || b == c || !seen.insert(triangle.corners).second) continue;
        const std::array counts{&uses[{a, b}], &uses[{b, c}], &uses[{a, c}]};
        if (std::ranges::any_of(counts, [](const int* count) { return *count == 2; })) continue;
        for (int* const count : counts) ++*count;
        mesh.add_polygon(triangle.indices);
    }
}

}  // namespace karst::godot
