#pragma once

#include <array>
#include <map>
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

}  // namespace karst::test
