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

struct alignas(64) KernelScratch {
    static constexpr std::size_t max_side = 35;
    static constexpr std::size_t max_voxels = max_side * max_side * max_side;
    /// Lists are written a whole vector at a time.
    static constexpr std::size_t slack = 64;

    /// Each starts on a cache line.
    using List = std::array<std::uint16_t, (max_voxels / slack + 2) * slack>;

    List cells;
    List cases;  ///< Of those cells.
    /// Of those cells: the distances at the ends of their four edges along X, two to an entry.
    std::array<List, 4> rows;
    std::array<List, 3> edges;  ///< By axis; each kernel names them in its own way.
    List vertex_of_cell;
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

/// The arrays of a mesh, in one allocation. Positions are in metres from the piece's corner.
struct Geometry {
    /// Each array is written a whole vector at a time.
    static constexpr std::size_t slack = 16;

    Geometry() = default;
    Geometry(std::size_t vertices, std::size_t triangles, std::size_t spare_vertices = 0,
             std::size_t spare_triangles = 0)
        : vertex_count(vertices), triangle_count(triangles) {
        static_assert(sizeof(Float3) == 3 * sizeof(std::uint32_t));
        const std::size_t room = vertices + spare_vertices + slack;
        memory = Buffer<Float3>(2 * room + triangles + spare_triangles + slack);
        positions = memory.data();
        normals = positions + room;
        indices = reinterpret_cast<std::uint32_t*>(normals + room);
    }

    std::size_t vertex_count = 0, triangle_count = 0;
    Float3* positions = nullptr;
    Float3* normals = nullptr;
    std::uint32_t* indices = nullptr;
    Buffer<Float3> memory;
};

/// With room for the seam, also among the triangles' materials.
inline Geometry make_geometry(std::size_t vertices, std::size_t triangles, const KernelJob& job,
                              KernelScratch& scratch) {
    if (scratch.triangle_materials.size() < triangles + job.spare_triangles)
        scratch.triangle_materials.resize(triangles + job.spare_triangles);
    return {vertices, triangles, job.spare_vertices, job.spare_triangles};
}

}  // namespace karst::detail
