#pragma once

#include <karst/mesh.hpp>

#include "field/grid.hpp"
#include "mesh/contour.hpp"

namespace karst::detail {

/// Turns voxels into a mesh. It holds only scratch memory: use one for each thread.
class Mesher {
public:
    /// The grid has 18 or 34 voxels a side: 16 or 32 cells, and one more that the next piece has
    /// too. Positions are in metres from the centre of its first voxel. Empty if there is no
    /// surface.
    Mesh mesh(const Grid& grid, double voxel_size, MeshMaterials materials);

private:
    std::unique_ptr<ContourScratch> scratch_ = std::make_unique_for_overwrite<ContourScratch>();
};

}  // namespace karst::detail
