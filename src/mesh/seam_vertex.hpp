#pragma once

#include <karst/geometry.hpp>

#include "mesh/leaves.hpp"

// Vertices between leaves of two sizes. The sums are in units of the smaller size and start from
// the leaves themselves, so they have the same bits in a piece of either level.
namespace karst::detail {

struct SeamVertex {
    Vec3 position;  ///< In halves of the piece's voxels, on the vertex grid of the smaller leaf.
    Vec3 normal;
};

/// For the contoured style: at the mean of the cell's crossings.
SeamVertex vertex_in(const DualCell& cell, HalfPos point);

/// For the smooth style: at the crossing between two leaves, as `march` places it if they are
/// equal.
SeamVertex vertex_between(const Leaf& low, const Leaf& high);

}  // namespace karst::detail
