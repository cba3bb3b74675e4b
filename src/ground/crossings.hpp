#pragma once

#include <array>

#include "core/buckets.hpp"
#include "field/brick_grid.hpp"
#include "ground/grid_mesh.hpp"

namespace karst::detail {

/// Where the rows of a grid pass through a mesh.
class Crossings {
public:
    /// The box must hold the mesh.
    Crossings(const GridMesh& mesh, const VoxelBox& box);

    /// How many more times the row has entered the mesh than left it, coming from −X, at `first`
    /// and the samples after it. For a closed mesh that is the winding number.
    std::array<int, brick_side> counts_from(VoxelPos first) const;

    struct Crossing {
        std::int16_t x = 0;     ///< Of the first sample past it.
        std::int16_t step = 0;  ///< 1 going in, −1 coming out.
    };

private:
    VoxelBox rows_;
    Buckets<Crossing> crossings_;
};

}  // namespace karst::detail
