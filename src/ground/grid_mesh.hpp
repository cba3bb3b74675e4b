#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <karst/shapes.hpp>

#include "core/affine.hpp"
#include "core/extent.hpp"

namespace karst::detail {

/// A mesh in the space of a grid, whose rows run along X through whole Y and Z. Its coordinates are
/// odd multiples of 2⁻¹¹, so no vertex lies on a row, and up to `max_coordinate` the products in
/// `turn` are exact.
struct GridMesh {
    static constexpr double max_coordinate = 1 << 14;

    /// Welds the vertices that end up in one place, and drops the triangles that lose one so.
    GridMesh(const TriangleMesh& mesh, const Affine& to_grid);

    std::array<Vec3, 3> corners(const std::array<std::uint32_t, 3>& triangle) const {
        return {positions[triangle[0]], positions[triangle[1]], positions[triangle[2]]};
    }

    std::vector<Vec3> positions;
    std::vector<std::array<std::uint32_t, 3>> triangles;
    Extent extent;
};

/// Twice the area that an edge sweeps about a row, given the offsets of its ends from that row.
constexpr double turn(Vec3 a, Vec3 b) { return a.y * b.z - a.z * b.y; }

/// The sign of `turn`. A row that meets the edge counts as moved a little along Y and far less
/// along Z, so that it passes through exactly one of two triangles that share the edge.
constexpr bool turns_left(Vec3 a, Vec3 b) {
    if (turn(a, b) != 0) return turn(a, b) > 0;
    return a.z != b.z ? a.z > b.z : b.y > a.y;
}

}  // namespace karst::detail
