#include "ground/grid_mesh.hpp"

#include "core/maths.hpp"

namespace karst::detail {

GridMesh::GridMesh(const TriangleMesh& mesh, const Affine& to_grid) {
    constexpr double parts_of_cell = 1024;
    std::vector<bool> used(mesh.positions.size());
    for (const std::uint32_t index : mesh.indices) used[index] = true;

    std::vector<std::pair<VoxelPos, std::uint32_t>> places;
    for (std::size_t i = 0; i < used.size(); ++i) {
        if (used[i]) {
            places.emplace_back(voxel_at(to_grid.of_point(mesh.positions[i]) * parts_of_cell),
                                static_cast<std::uint32_t>(i));
        }
    }
    std::ranges::sort(places);

    std::vector<std::uint32_t> welded(used.size());
    for (const auto& [place, index] : places) {
        const Vec3 position = centre_of(place) / parts_of_cell;
        if (positions.empty() || positions.back() != position) positions.push_back(position);
        welded[index] = static_cast<std::uint32_t>(positions.size() - 1);
        extent.add(position);
    }

    triangles.reserve(mesh.indices.size() / 3);
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
        const std::uint32_t a = welded[mesh.indices[i]];
        const std::uint32_t b = welded[mesh.indices[i + 1]];
        const std::uint32_t c = welded[mesh.indices[i + 2]];
        if (a != b && b != c && c != a) triangles.push_back({a, b, c});
    }
}

}  // namespace karst::detail
