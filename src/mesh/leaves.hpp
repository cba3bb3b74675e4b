#pragma once

#include <algorithm>
#include <array>

#include "mesh/piece_shape.hpp"

// The voxels on show, of all levels, are the leaves of one octree. Places here are in halves of a
// piece's voxels from its corner, so that a finer neighbour's leaves have whole numbers too.
namespace karst::detail {

struct HalfSpace;
using HalfPos = GridPos<HalfSpace>;
using HalfBox = GridBox<HalfSpace>;

struct Leaf {
    HalfPos min;
    int size = 0;  ///< 1, 2 or 4.
    const Grid* grid = nullptr;
    std::size_t index = 0;

    Steps steps() const { return grid->distance()[index]; }
    bool is_rock() const { return steps() < 0; }
    bool has_corner(HalfPos point) const {
        return ((point.x | point.y | point.z) & (size - 1)) == 0;
    }
};

/// The leaves around a point. Bits 0, 1 and 2 of the index are X, Y and Z; a large one may be there
/// several times.
using DualCell = std::array<Leaf, 8>;

/// The leaves of a piece and beyond its far sides. It reads a neighbour only when it must.
class Leaves {
public:
    /// `own` holds the piece's `grid_box`, and `spare` is for the neighbours.
    Leaves(const PieceShape& shape, const Grid& own, const LevelSource& source,
           std::array<Grid, 8>& spare);

    /// The leaf that holds the half voxel at `place`.
    Leaf at(HalfPos place) {
        const int neighbour = neighbour_at(place);
        const int farthest = std::max({place.x, place.y, place.z});
        const bool is_own = shape_.neighbours[neighbour] == 0 && farthest < own_end_;
        const Layer& layer = is_own ? layers_[0] : layer_of(neighbour);
        const int shift = layer.shift;
        const int size = 1 << shift;
        const std::ptrdiff_t index = layer.origin + (place.x >> shift) +
                                     (place.y >> shift) * layer.row +
                                     (place.z >> shift) * layer.slice;
        return {{place.x & -size, place.y & -size, place.z & -size},
                size,
                layer.grid,
                static_cast<std::size_t>(index)};
    }
    /// Whether the point is any leaf's corner.
    bool is_corner(HalfPos point) const {
        return ((point.x | point.y | point.z) &
                (finest_[neighbour_at(point - 1)][neighbour_at(point)] - 1)) == 0;
    }
    DualCell around(HalfPos point) {
        const auto [x, y, z] = point;
        return {at({x - 1, y - 1, z - 1}), at({x, y - 1, z - 1}),
                at({x - 1, y, z - 1}),     at({x, y, z - 1}),
                at({x - 1, y - 1, z}),     at({x, y - 1, z}),
                at({x - 1, y, z}),         at(point)};
    }
    bool has_rock_and_air(const HalfBox& places);

private:
    /// Where the leaves of one neighbour, or the piece's own, lie in a grid.
    struct Layer {
        const Grid* grid = nullptr;
        int shift = 0;
        std::ptrdiff_t origin = 0, row = 0, slice = 0;
    };

    int neighbour_at(HalfPos place) const {
        return (place.x >= end_ ? 1 : 0) | (place.y >= end_ ? 2 : 0) | (place.z >= end_ ? 4 : 0);
    }
    const Layer& layer_of(int neighbour) {
        if (layers_[neighbour].grid == nullptr) read(neighbour);
        return layers_[neighbour];
    }
    void read(int neighbour);
    Layer layer_in(const Grid& grid, int shift) const;
    Side side_of(int neighbour, const HalfBox& places);

    const PieceShape& shape_;
    const LevelSource& source_;
    std::array<Grid, 8>& spare_;
    int end_;
    int own_end_;  ///< The piece's own grid serves for neighbours of its level up to here.
    std::array<Layer, 8> layers_{};
    /// The least size of leaf among the neighbours from one to another.
    std::array<std::array<int, 8>, 8> finest_{};
    std::array<Side, 8> sides_{};
};

}  // namespace karst::detail
