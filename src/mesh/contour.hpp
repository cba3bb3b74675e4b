#pragma once

#include <array>
#include <cstdint>

#include <karst/mesh.hpp>

#include "core/buffer.hpp"
#include "field/grid.hpp"

// Dual contouring: a vertex in each cell that the surface crosses, and a quad around each edge
// between two voxels that it crosses. A cell is named by the index of its first voxel in the grid.
namespace karst::detail {

/// Vertices lie on a grid this many times as fine as the voxels, and never on a cell's face. So two
/// pieces agree on the vertices that they share, and no two cells have the same one.
inline constexpr int vertex_grid = 256;

struct ContourScratch {
    static constexpr std::size_t max_side = 34;
    static constexpr std::size_t max_voxels = max_side * max_side * max_side;
    /// Lists are written a whole vector at a time.
    static constexpr std::size_t slack = 64;

    std::array<std::int32_t, max_voxels + slack> cells;    ///< Of each vertex.
    std::array<std::uint16_t, max_voxels> vertex_of_cell;  ///< Only of those in `cells`.
    std::array<std::array<std::int32_t, max_voxels + slack>, 3> edges;  ///< By axis.
    std::array<std::uint8_t, 3 * max_voxels> quad_materials;
};

/// The arrays of a mesh. Those of vertices have room for a whole last vector.
struct Contour {
    std::size_t vertex_count = 0, quad_count = 0;
    Buffer<Float3> positions, normals;
    Buffer<std::uint32_t> indices;  ///< Six for each quad.
};

/// Leaves the cells of the vertices and the materials of the quads in the scratch memory.
Contour contour(const Grid& grid, float voxel_size, ContourScratch& scratch);

}  // namespace karst::detail
