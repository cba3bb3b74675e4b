#include "mesh/mesher.hpp"

#include "mesh/materials.hpp"

namespace karst::detail {
namespace {

struct MeshMemory {
    Contour contour;
    std::vector<Section> sections;
    std::vector<Weights> weights;
};

}  // namespace

Mesh Mesher::mesh(const Grid& grid, double voxel_size, MeshMaterials materials) {
    Contour found = contour(grid, static_cast<float>(voxel_size), *scratch_);
    if (found.quad_count == 0) return {};
    auto memory = std::make_shared<MeshMemory>();
    Contour& arrays = memory->contour = std::move(found);

    Mesh mesh;
    if (materials == MeshMaterials::sections) {
        memory->sections = sort_into_sections({scratch_->quad_materials.data(), arrays.quad_count},
                                              arrays.indices);
    } else {
        mesh.layers =
            weigh_vertices(grid, {scratch_->cells.data(), arrays.vertex_count}, memory->weights);
    }
    mesh.positions = {arrays.positions.data(), arrays.vertex_count};
    mesh.normals = {arrays.normals.data(), arrays.vertex_count};
    mesh.indices = {arrays.indices.data(), 6 * arrays.quad_count};
    mesh.sections = memory->sections;
    mesh.weights = memory->weights;
    mesh.memory = std::move(memory);
    return mesh;
}

}  // namespace karst::detail
