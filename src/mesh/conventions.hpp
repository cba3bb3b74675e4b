#pragma once

#include <span>

#include <karst/geometry.hpp>
#include <karst/style.hpp>

#include "mesh/kernel.hpp"
#include "mesh/materials.hpp"

// The last steps of a mesh: flat shading, and the host's axes, units and winding.
namespace karst::detail {

/// Gives each face vertices of its own. The weights, if there are any, follow.
void shade_flat(Geometry& geometry, std::vector<Weights>& weights);

void convert_axes(std::span<Float3> vectors, const MeshOutput& output);
void convert_winding(std::span<std::uint32_t> indices, const MeshOutput& output);
void convert(Geometry& geometry, const MeshOutput& output);
Transform converted(const Transform& transform, const MeshOutput& output);

}  // namespace karst::detail
