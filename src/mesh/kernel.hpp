#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <karst/mesh.hpp>

#include "core/buffer.hpp"
#include "field/grid.hpp"

// What the vector kernels of the three styles share. A cell lies between the centres of the eight
// voxels around a point, and is named by the index of the first of them in the grid. A piece owns
// the points inside it and on its three far sides.
namespace karst::detail {

/// Vertices lie on a grid this many times as fine as the voxels, and never on a voxel's centre. So
/// two pieces agree on the vertices that they share, and no two of one piece fall together.
inline constexpr int vertex_grid = 256;

struct KernelScratch {
    static constexpr std::size_t max_side = 35;
    static constexpr std::size_t max_voxels = max_side * max_side * max_side;
    /// Lists are written a whole vector at a time.
    static constexpr std::size_t slack = 64;

    std::array<std::int32_t, max_voxels + slack> cells;
    std::array<std::int32_t, max_voxels + slack> cases;                 ///< Of those cells.
    std::array<std::array<std::int32_t, max_voxels + slack>, 3> edges;  ///< By axis.
    std::array<std::uint16_t, max_voxels> vertex_of_cell;
    std::array<std::uint32_t, 3 * max_voxels> vertex_of_edge;
    std::array<std::int32_t, 3 * max_voxels + slack> rock_of_vertex;
    std::vector<std::uint8_t> triangle_materials;
};

struct KernelJob {
    const Grid& grid;
    float voxel_size = 1;
    MeshStyle style;
    /// The last point along each axis that the kernel is to mesh, counted from the piece's corner.
    VoxelPos last;
    /// Room for the seam to add its own.
    std::size_t spare_vertices = 0, spare_triangles = 0;
};

/// The arrays of a mesh. Positions are in metres from the piece's corner.
struct Geometry {
    std::size_t vertex_count = 0, triangle_count = 0;
    Buffer<Float3> positions, normals;
    Buffer<std::uint32_t> indices;

    void make_vertices(std::size_t count, const KernelJob& job) {
        vertex_count = count;
        positions = Buffer<Float3>(count + job.spare_vertices + KernelScratch::slack);
        normals = Buffer<Float3>(count + job.spare_vertices + KernelScratch::slack);
    }
    void make_triangles(std::size_t count, const KernelJob& job, KernelScratch& scratch) {
        triangle_count = count;
        indices = Buffer<std::uint32_t>(3 * (count + job.spare_triangles) + KernelScratch::slack);
        scratch.triangle_materials.resize(
            std::max(scratch.triangle_materials.size(), count + job.spare_triangles));
    }
};

}  // namespace karst::detail
