#pragma once

#include <span>

#include "mesh/kernel.hpp"
#include "mesh/nearby_volumes.hpp"
#include "mesh/piece_shape.hpp"

// Where volumes overlap, a mesh loses the triangles that another volume buries, and those that one
// which precedes it draws in the same place. No triangle is cut. Those that stay reach under the
// other's surface, so no crack opens between two meshes that share no vertex.
namespace karst::detail {

/// Readers of the three lists of NearbyVolumes.
using NearbyLevels = std::array<std::vector<NearbyVoxels>, 3>;

/// Voxels of either volume, beyond those that a piece reads, on which its trimming rests.
inline constexpr int trim_reach = 2;

/// Two pieces move a vertex that they share to the same place. `voxel_size` is that of the piece's
/// level in the geometry's units, and `materials` has one for each triangle.
void trim(NearbyLevels& nearby, const PieceShape& shape, float voxel_size, bool for_collision,
          Geometry& geometry, std::span<std::uint8_t> materials);

}  // namespace karst::detail
