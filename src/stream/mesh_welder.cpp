#include "stream/mesh_welder.hpp"

#include "mesh/kernel.hpp"
#include "stream/node.hpp"

namespace karst::detail {

void MeshWelder::add(const PieceId& piece, const Mesh& mesh) {
    constexpr std::uint32_t unused = UINT32_MAX;
    std::vector<std::uint32_t> welded(mesh.positions.size(), unused);
    for (const Section& section : mesh.sections) {
        std::vector<std::uint32_t>& indices = by_material_[section.material];
        for (const std::uint32_t i :
             mesh.indices.subspan(section.first_index, section.index_count)) {
            if (welded[i] == unused) welded[i] = vertex(piece, mesh.positions[i], mesh.normals[i]);
            indices.push_back(welded[i]);
            if (indices.size() % 3 != 0) continue;
            // On a seam two vertices may fall in one place, and their triangles cancel nothing.
            const std::span corners = std::span(indices).last<3>();
            if (corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[0]) {
                indices.resize(indices.size() - 3);
            }
        }
    }
    triangles_ += mesh.indices.size() / 3;
}

Surface MeshWelder::finish() {
    for (const auto& [material, indices] : by_material_) {
        surface_.sections.push_back({material, static_cast<std::uint32_t>(surface_.indices.size()),
                                     static_cast<std::uint32_t>(indices.size())});
        surface_.indices.insert(surface_.indices.end(), indices.begin(), indices.end());
    }
    return std::move(surface_);
}

std::uint32_t MeshWelder::vertex(const PieceId& piece, Float3 position, Float3 normal) {
    const VoxelBox own = voxels_of(piece);
    const Vec3 place = corner_of(finer<VoxelSpace>(own, piece.level).min) +
                       Vec3{position.x, position.y, position.z};
    const auto index = static_cast<std::uint32_t>(surface_.positions.size());
    // Only the vertices near a piece's sides can be another piece's, or its seam's, too.
    if (!finer<VoxelSpace>(own.grown(-4), piece.level).contains(voxel_at(place))) {
        const auto steps_of = [](double voxels) {
            return static_cast<std::int32_t>(voxels * vertex_grid);
        };
        const VoxelPos steps{steps_of(place.x), steps_of(place.y), steps_of(place.z)};
        const auto [found, is_new] = on_rims_.try_emplace(steps, index);
        if (!is_new) return found->second;
    }
    surface_.positions.push_back(frame_.to_world(place));
    const Vec3 turned = frame_.transform().rotation * Vec3{normal.x, normal.y, normal.z};
    surface_.normals.push_back(
        {static_cast<float>(turned.x), static_cast<float>(turned.y), static_cast<float>(turned.z)});
    return index;
}

}  // namespace karst::detail
