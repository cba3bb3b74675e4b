#pragma once

#include "mesh/kernel.hpp"

// The blocky style with flat shading: four vertices for each face between rock and air.
namespace karst::detail {

/// The same triangles as `contour` and then `shade_flat` give a piece with no seam, without the
/// shared vertices between them. Leaves the material of each triangle in the scratch memory.
Geometry cube_faces(const KernelJob& job, KernelScratch& scratch);

}  // namespace karst::detail
