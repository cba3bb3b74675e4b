#pragma once

#include <array>
#include <karst/geometry.hpp>
#include <span>
#include <vector>

#include "core/coords.hpp"

namespace karst::detail {

/// The rock of a small cube of a body, as the points of its surface that lie furthest in each of a
/// few directions. Those of a larger part follow from its cells' alone.
class HullCell {
public:
    static constexpr std::size_t directions = 50;

    explicit HullCell(VoxelPos place) : position(place) { reach.fill(-1e30F); }

    void add(Float3 point);
    void add(const HullCell& other);
    bool has_surface() const { return reach[0] > -1e30F; }

    VoxelPos position;  ///< In cells.
    std::array<float, directions> reach;
    std::array<Float3, directions> furthest;
};

/// Cuts the cells into up to 16 parts, until each is nearly convex, and gives the points of each.
/// All lengths are in voxels.
std::vector<std::vector<Vec3>> split_into_hulls(std::span<const HullCell> cells, int cell_side);

}  // namespace karst::detail
