#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>

#include "core/maths.hpp"
#include "field/grid.hpp"

// The oracle: the same mesh as Karst's, one cell at a time, written to be obviously right.
namespace karst::test {

struct PlainVertex {
    Vec3 position, normal;
};

/// The cells of its corners, in order, and its material.
using PlainTriangle = std::pair<std::array<detail::VoxelPos, 3>, std::uint8_t>;

struct PlainMesh {
    std::map<detail::VoxelPos, PlainVertex> vertices;
    std::multiset<PlainTriangle> triangles;
};

inline detail::VoxelPos step_along(int axis) {
    detail::VoxelPos step;
    step[axis % 3] = 1;
    return step;
}

/// The grid begins at the origin.
inline PlainMesh plain_mesh(const detail::Grid& grid) {
    using detail::corner_of;
    using detail::VoxelBox;
    using detail::VoxelPos;
    const auto value = [&](VoxelPos v) { return grid.distance()[grid.box().index(v)] + 0.5; };
    PlainMesh mesh;
    VoxelBox{{}, grid.box().max - 1}.for_each([&](VoxelPos cell) {
        Vec3 sum;
        Vec3 gradient;
        int crossings = 0;
        for (int edge = 0; edge < 12; ++edge) {
            const int axis = edge / 4;
            VoxelPos from = cell;
            from[(axis + 1) % 3] += edge & 1;
            from[(axis + 2) % 3] += edge >> 1 & 1;
            const double a = value(from);
            const double b = value(from + step_along(axis));
            gradient = gradient + corner_of(step_along(axis)) * (b - a);
            if ((a < 0) == (b < 0)) continue;
            sum = sum + detail::centre_of(from) + corner_of(step_along(axis)) * (a / (a - b));
            ++crossings;
        }
        if (crossings == 0) return;
        mesh.vertices[cell] = {sum / crossings,
                               gradient == Vec3{} ? Vec3{.y = 1} : normalized(gradient)};
    });
    grid.box().grown(-1).for_each([&](VoxelPos to) {
        for (int axis = 0; axis < 3; ++axis) {
            const VoxelPos from = to - step_along(axis);
            if ((value(from) < 0) == (value(to) < 0)) continue;
            VoxelPos u = step_along(axis + 1);
            VoxelPos v = step_along(axis + 2);
            if (value(to) < 0) std::swap(u, v);
            const std::uint8_t material =
                grid.material()[grid.box().index(value(from) < 0 ? from : to)];
            mesh.triangles.insert({{from - u - v, from - v, from}, material});
            mesh.triangles.insert({{from - u - v, from, from - u}, material});
        }
    });
    return mesh;
}

/// The distances at a cell's corners, in voxels. Bits 0, 1 and 2 of the index are X, Y and Z.
using PlainCell = std::array<double, 8>;

/// Where full sharpness puts the vertex of a cell with no level side, from the mean of its
/// crossings. Both are from 0 to 1 in the cell. None if the surface passes too near the mean to
/// tell which way the cell is bent.
inline std::optional<Vec3> plain_sharp_place(const PlainCell& cell, Vec3 mean) {
    const auto place_of = [](int n) { return detail::corner_of({n & 1, n >> 1 & 1, n >> 2}); };
    double twist = 0;
    double inner = 0;
    for (int n = 0; n < 8; ++n) {
        for (const auto& [a, b] : {std::pair{1, 2}, {2, 4}, {4, 1}})
            twist = std::max(twist, cell[n] - cell[n ^ a] - cell[n ^ b] + cell[n ^ a ^ b]);
        const Vec3 share = place_of(7 - n) - mean;
        inner += cell[n] * std::abs(share.x * share.y * share.z);
    }
    if (twist < 1.0 / 8) return mean;
    if (std::abs(inner) < 1e-5) return std::nullopt;
    std::array<Vec3, 3> rows = {Vec3{.x = 0.05}, {.y = 0.05}, {.z = 0.05}};
    Vec3 miss;
    for (int edge = 0; edge < 24; ++edge) {
        const int n = edge / 3;
        if (cell[n] * inner > 0 || cell[n] * cell[n ^ 1 << edge % 3] > 0) continue;
        const auto rise = [&](int bit) { return cell[n | bit] - cell[n & ~bit]; };
        Vec3 normal{rise(1), rise(2), rise(4)};
        normal = normal * std::max(1.5 - dot(normal, normal) / 2, 0.0);
        rows = {rows[0] + normal * normal.x, rows[1] + normal * normal.y,
                rows[2] + normal * normal.z};
        miss = miss + normal * (dot(normal, place_of(n) - mean) - cell[n]);
    }
    const Vec3 met = mean + (cross(rows[1], rows[2]) * miss.x + cross(rows[2], rows[0]) * miss.y +
                             cross(rows[0], rows[1]) * miss.z) /
                                dot(rows[0], cross(rows[1], rows[2]));
    return Vec3{std::clamp(met.x, 0.0, 1.0), std::clamp(met.y, 0.0, 1.0),
                std::clamp(met.z, 0.0, 1.0)};
}

}  // namespace karst::test
