#pragma once

#include <cstdint>
#include <vector>

#include "mesh/leaves.hpp"
#include "mesh/materials.hpp"

// Where levels meet, each style does with the leaves around a point what it does elsewhere with
// eight equal voxels. Every point has one owner, and a vertex rests only on its own leaves, so the
// pieces on both sides make the same vertices and every edge has its opposite.
namespace karst::detail {

struct Seam {
    std::vector<Float3> positions;  ///< In steps of the vertex grid from the piece's corner.
    std::vector<Float3> normals;
    std::vector<Share> shares;  ///< Of each vertex in turn.
    std::vector<std::uint32_t> indices;
    std::vector<std::uint8_t> triangle_materials;
};

/// The last point along each axis that is far enough from other levels for the style's kernel.
VoxelPos last_regular_point(const PieceShape& shape);

/// Meshes the piece's points beyond that.
Seam stitch(const PieceShape& shape, Leaves& leaves, const MeshStyle& style, bool with_shares);

}  // namespace karst::detail
