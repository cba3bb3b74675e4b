#pragma once

#include <karst/water.hpp>

#include "volume/volume_tree.hpp"
#include "water/water_map.hpp"

// These give pieces in metres with Y up, and without an id.
namespace karst::detail {

/// The greatest WaterPiece::depths, in metres.
inline constexpr double deepest_shown = 32;

/// A tile and the eight around it, along X and then Z. Any but the middle may be null.
using TileBlock = std::array<SharedTile, 9>;
/// The columns of one of those that the middle's mesh reads.
Rect columns_read(std::size_t index);

/// A tile's surface, with a vertex on the centre of each column.
WaterPiece mesh_near_water(const TileBlock& tiles, TilePos at, const WaterGrid& grid);
/// The surface in a square of 2^`level` tiles, from their summaries and the unedited ground.
WaterPiece mesh_far_water(const WaterMap& map, const VolumeFinder& volumes, TilePos first,
                          int level);

/// Adds the two triangles of a quad, whose corners run along X and then Z.
inline void add_quad(WaterPiece& piece, const std::array<std::uint32_t, 4>& corner) {
    piece.indices.insert(piece.indices.end(),
                         {corner[0], corner[2], corner[1], corner[1], corner[2], corner[3]});
}
/// Adds the quad's normal to those of its corners.
inline void add_normal(WaterPiece& piece, const std::array<std::uint32_t, 4>& corner) {
    const auto y = [&](std::size_t i) { return piece.positions[corner[i]].y; };
    const float width = piece.positions[corner[1]].x - piece.positions[corner[0]].x;
    const Float3 normal{y(0) - y(1) + y(2) - y(3), 2 * width, y(0) - y(2) + y(1) - y(3)};
    // With its own length a waterfall would tilt the pool that it lands in.
    const float scale = 1 / (std::abs(normal.x) + normal.y + std::abs(normal.z));
    for (const std::uint32_t vertex : corner) {
        Float3& sum = piece.normals[vertex];
        sum = {sum.x + normal.x * scale, sum.y + normal.y * scale, sum.z + normal.z * scale};
    }
}
/// Gives the normals unit length, and makes the flows follow the surface.
void finish_normals(WaterPiece& piece);

}  // namespace karst::detail
