#pragma once

#include <array>
#include <span>
#include <vector>

#include <karst/mesh.hpp>

#include "core/buffer.hpp"
#include "field/grid.hpp"

// The two ways in which a mesh tells its materials.
namespace karst::detail {

/// Sorts the quads, of six indices each, by their materials. There is at least one.
std::vector<Section> sort_into_sections(std::span<const std::uint8_t> quad_materials,
                                        Buffer<std::uint32_t>& indices);

using Weights = std::array<std::uint8_t, 4>;

/// Finds the four heaviest materials of the cells, and weighs them for each. A weight rests only on
/// its own cell, so pieces agree along their seams.
std::array<MaterialId, 4> weigh_vertices(const Grid& grid, std::span<const std::int32_t> cells,
                                         std::vector<Weights>& weights);

}  // namespace karst::detail
