#pragma once

#include "slides/slide_ground.hpp"

namespace karst::detail {

/// Gives the voxels around the grains that have moved the distances of a smooth surface. It
/// changes no voxel's material, and leaves firm rock its shape.
void fit_surface(SlideGround& ground);

}  // namespace karst::detail
