#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include <karst/style.hpp>

#include "field/base.hpp"

namespace karst::detail {

/// The levels of a piece's neighbours on its far sides, less its own: −1, 0 or 1. Bits 0, 1 and 2
/// of the index are one piece further along X, Y and Z.
using Neighbours = std::array<std::int8_t, 8>;

/// What a piece is made of.
struct PieceShape {
    int level = 0;
    VoxelBox box;  ///< In voxels of its level, 16 or 32 a side.
    Neighbours neighbours{};
    Style style = Style::contoured;

    bool has_seam() const { return neighbours != Neighbours{}; }
    /// Marching cubes takes its normals from the voxels either side.
    constexpr int normal_margin() const { return style == Style::smooth ? 1 : 0; }

    /// The voxels that the style's kernel reads.
    constexpr VoxelBox grid_box() const { return {box.min - normal_margin(), box.max + 2}; }

    /// The voxels of one neighbour that a seam reads, at that neighbour's level.
    VoxelBox seam_box(int neighbour) const {
        // In half voxels. The farthest is beside the far corner of a coarser voxel's face.
        const int depth = neighbours[neighbour] < 0 ? 3 : 5;
        VoxelBox halves = finer<VoxelSpace>(box, 1);
        for (int axis = 0; axis < 3; ++axis) {
            if ((neighbour >> axis & 1) == 0) continue;
            halves.min[axis] = halves.max[axis];
            halves.max[axis] += depth;
        }
        return coarser<VoxelSpace>(halves, neighbours[neighbour] + 1).grown(normal_margin());
    }

    /// Visits each level and box that meshing may read.
    template <class Visit>
    void for_each_read(Visit&& visit) const {
        visit(level, grid_box());
        for (int i = 1; i < 8 && has_seam(); ++i) visit(level + neighbours[i], seam_box(i));
    }
};

/// The voxels of a piece's level and of those next to it.
class LevelSource {
public:
    virtual ~LevelSource() = default;

    virtual Side side(int level, const VoxelBox& box) const = 0;
    /// Fills the grid's box.
    virtual void read(int level, Grid& grid) const = 0;
};

}  // namespace karst::detail
