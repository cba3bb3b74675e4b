#include "vertex_colours.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace karst::formats {
namespace {

/// Voxels along each side of the cubes whose vertices share one read.
constexpr int block_side = 64;
/// Voxels. A triangle with a longer edge is coarse.
constexpr double longest_fine_edge = 8;
/// How many voxels deep under a vertex its rock is looked for.
constexpr int max_rock_depth = 2;

Vec3 linear_colour(const Look& look) {
    const auto linear = [](double srgb) {
        return srgb <= 0.04045 ? srgb / 12.92
                               : std::min(1.0, std::pow((srgb + 0.055) / 1.055, 2.4));
    };
    return {linear(look.colour[0]), linear(look.colour[1]), linear(look.colour[2])};
}

Vec3 voxel_colour(MaterialId own, const SoftPaint& paint, std::span<const Vec3> palette) {
    const Vec3 base = palette[own.value - 1U];
    Vec3 colour = base;
    for (std::size_t i = 0; i < paint.weights.size(); ++i) {
        if (paint.weights[i] == 0) continue;
        colour =
            colour + (palette[paint.materials[i].value - 1U] - base) * (paint.weights[i] / 255.0);
    }
    return colour;
}

/// The mean of the rock among the eight voxels around a point, or under it if those are air. None
/// if that rock has no soft paint.
std::optional<Vec3> blend_at(WorldPos point, Vec3 normal, const VoxelGrid& grid,
                             const VoxelData& voxels, std::span<const Vec3> palette) {
    const Vec3 to_corner = grid.transform.rotation * Vec3{0.5, 0.5, 0.5};
    for (int depth = 0; depth <= max_rock_depth; ++depth) {
        const VoxelIndex low =
            grid.index_at(point - (normal * depth + to_corner) * grid.voxel_size);
        Vec3 sum;
        int rock = 0;
        bool is_painted = false;
        for (int i = 0; i < 8; ++i) {
            const std::size_t at =
                voxels.range.offset_of({low.x + i % 2, low.y + i / 2 % 2, low.z + i / 4});
            if (!voxels.materials.at(at)) continue;
            sum = sum + voxel_colour(voxels.materials[at], voxels.paint[at], palette);
            is_painted = is_painted || voxels.paint[at] != SoftPaint();
            ++rock;
        }
        if (is_painted) return sum / rock;
        if (rock > 0) break;
    }
    return {};
}

/// All voxels that `blend_at` may look at for these vertices.
VoxelRange range_of(std::span<const std::uint32_t> vertices, const Surface& surface,
                    const VoxelGrid& grid) {
    constexpr int margin = max_rock_depth + 2;
    VoxelIndex low = grid.index_at(surface.positions[vertices.front()]);
    VoxelIndex high = low;
    for (const std::uint32_t vertex : vertices) {
        const auto [x, y, z] = grid.index_at(surface.positions[vertex]);
        low = {std::min(low.x, x), std::min(low.y, y), std::min(low.z, z)};
        high = {std::max(high.x, x), std::max(high.y, y), std::max(high.z, z)};
    }
    constexpr int more = 2 * margin + 1;
    return {{low.x - margin, low.y - margin, low.z - margin},
            {high.x - low.x + more, high.y - low.y + more, high.z - low.z + more}};
}

/// The vertices of the triangles that have no longer edge, by their block.
std::map<std::array<int, 3>, std::vector<std::uint32_t>> blocks_of(const Surface& surface,
                                                                   const VoxelGrid& grid,
                                                                   double longest_edge) {
    std::vector<bool> is_coarse(surface.positions.size());
    for (std::size_t i = 0; i < surface.indices.size(); ++i) {
        const std::uint32_t from = surface.indices[i];
        const std::uint32_t to = surface.indices[i % 3 == 2 ? i - 2 : i + 1];
        if (length(surface.positions[to] - surface.positions[from]) > longest_edge)
            is_coarse[from] = is_coarse[to] = true;
    }
    std::map<std::array<int, 3>, std::vector<std::uint32_t>> blocks;
    for (std::uint32_t vertex = 0; vertex < is_coarse.size(); ++vertex) {
        if (is_coarse[vertex]) continue;
        const auto [x, y, z] = grid.index_at(surface.positions[vertex]);
        blocks[{x / block_side, y / block_side, z / block_side}].push_back(vertex);
    }
    return blocks;
}

}  // namespace

Result<std::vector<Vec3>> vertex_colours(const WorldView& world, const MeshedVolume& meshed,
                                         bool has_lods) {
    const Surface& surface = meshed.surface;
    std::vector<Vec3> palette;
    palette.reserve(meshed.materials.size());
    for (const MaterialDef& material : meshed.materials)
        palette.push_back(linear_colour(material.look));
    std::vector<Vec3> colours(surface.positions.size());
    for (const Section& section : surface.sections) {
        for (std::uint32_t i = 0; i < section.index_count; ++i)
            colours[surface.indices[section.first_index + i]] =
                palette.at(section.material.value - 1U);
    }

    const Result<VoxelGrid> grid = world.voxel_grid(meshed.id);
    if (!grid) return grid.error();
    const double longest_edge = has_lods ? longest_fine_edge * grid->voxel_size : HUGE_VAL;
    for (const auto& [block, vertices] : blocks_of(surface, *grid, longest_edge)) {
        const Result<VoxelData> voxels =
            world.read_voxels(meshed.id, range_of(vertices, surface, *grid));
        if (!voxels) return voxels.error();
        if (voxels->paint.empty()) continue;
        for (const std::uint32_t vertex : vertices) {
            const auto [x, y, z] = surface.normals[vertex];
            colours[vertex] =
                blend_at(surface.positions[vertex], {x, y, z}, *grid, *voxels, palette)
                    .value_or(colours[vertex]);
        }
    }
    return colours;
}

}  // namespace karst::formats
