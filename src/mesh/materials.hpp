#pragma once

#include <array>
#include <span>
#include <vector>

#include <karst/mesh.hpp>

#include "field/grid.hpp"

// The two ways in which a mesh tells its materials.
namespace karst::detail {

/// Sorts the triangles by their materials. There is at least one.
std::vector<Section> sort_into_sections(std::span<const std::uint8_t> triangle_materials,
                                        std::uint32_t* indices);

/// What one voxel gives one vertex of one material.
struct Share {
    std::uint32_t vertex;
    std::uint8_t material, weight;
};

/// Of a cell's rock corners, those at the ends of crossed edges. Rock behind them does not show.
constexpr unsigned exposed_corners(unsigned rock) {
    const unsigned air = ~rock & 0xff;
    return rock & ((air & 0x55) << 1 | (air & 0xaa) >> 1 | (air & 0x33) << 2 | (air & 0xcc) >> 2 |
                   (air & 0x0f) << 4 | (air & 0xf0) >> 4);
}

/// Those of one rock voxel, with its soft paint.
void add_shares(std::uint32_t vertex, const Grid& grid, std::size_t voxel,
                std::vector<Share>& shares);
/// Those of the exposed rock of a cell.
void add_cell_shares(std::uint32_t vertex, const Grid& grid, std::size_t cell,
                     std::vector<Share>& shares);

using Weights = std::array<std::uint8_t, 4>;

/// Finds the four heaviest materials, and weighs them for each vertex. The shares are in order of
/// their vertices. A weight rests only on its own voxels, so pieces agree along their seams.
std::array<MaterialId, 4> weigh_vertices(std::span<const Share> shares, std::span<Weights> weights);

}  // namespace karst::detail
