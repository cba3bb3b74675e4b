#include "sandbox/render/gpu_models.hpp"

#include <algorithm>
#include <glm/geometric.hpp>
#include <karst/import.hpp>

#include "sandbox/render/figures.hpp"
#include "sandbox/render/gpu_piece.hpp"
#include "sandbox/render/plant_shapes.hpp"
#include "sandbox/render/vertex_layout.hpp"

namespace karst::sandbox {

GpuModel::GpuModel(const ModelMesh& mesh, ObjectMaterialCache& coats)
    : casts_shadow_(mesh.casts_shadow),
      is_of_file_(!mesh.parts.empty()),
      has_images_(std::ranges::any_of(
          mesh.parts, [](const ModelMesh::Part& part) { return part.image != nullptr; })) {
    // Both go in as plain arrays, since an index buffer is bound to whichever layout is.
    upload<ModelMesh::Vertex>(GL_ARRAY_BUFFER, vertices_.name(), mesh.vertices);
    upload<std::uint32_t>(GL_ARRAY_BUFFER, indices_.name(), mesh.indices);
    for (const ModelMesh::Vertex& vertex : mesh.vertices)
        radius_ = std::max<double>(radius_, glm::length(vertex.position));
    if (!has_images_) {
        runs_.push_back({0, mesh.indices.size(), nullptr});
        return;
    }
    glActiveTexture(GL_TEXTURE0 + GpuPiece::image_unit);
    runs_.reserve(mesh.parts.size());
    for (const auto& [first, count, image] : mesh.parts)
        runs_.push_back({first, count, coats.texture_of(image)});
}

void GpuModel::attach() const {
    using Corner = ModelMesh::Vertex;
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices_.name());
    glBindBuffer(GL_ARRAY_BUFFER, vertices_.name());
    describe<Corner>(0, 3, GL_FLOAT, offsetof(Corner, position));
    describe<Corner>(1, 3, GL_FLOAT, offsetof(Corner, normal));
    describe<Corner>(2, 4, GL_FLOAT, offsetof(Corner, paint));
    describe<Corner>(3, 2, GL_FLOAT, offsetof(Corner, uv));
}

void GpuModel::draw(const Program& program, GLsizei instances) const {
    for (const Run& run : runs_) {
        if (run.image) {
            program.set("image", GpuPiece::image_unit);
            glActiveTexture(GL_TEXTURE0 + GpuPiece::image_unit);
            glBindTexture(GL_TEXTURE_2D, run.image->name());
        }
        // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer.
        const auto* first = reinterpret_cast<const void*>(run.first_index * sizeof(GLuint));
        glDrawElementsInstanced(GL_TRIANGLES, static_cast<GLsizei>(run.index_count),
                                GL_UNSIGNED_INT, first, instances);
    }
}

const GpuModel& GpuModels::find(const std::string& name, int thinning) {
    const std::pair key(name, is_mesh_file(name) ? 1 : thinning);
    if (const auto known = models_.find(key); known != models_.end()) return known->second;
    return models_.try_emplace(key, make(name, thinning), coats_).first->second;
}

ModelMesh GpuModels::make(const std::string& name, int thinning) {
    if (std::optional<ModelMesh> figure = make_figure(name)) return *std::move(figure);
    if (is_mesh_file(name)) {
        const Result<SkinFile> file = read_skin(assets_.folder / name);
        if (file) {
            assets_.warnings.insert(assets_.warnings.end(), file->warnings.begin(),
                                    file->warnings.end());
            return ModelMesh::of(file->skin);
        }
        assets_.warnings.push_back(file.error().message);
    }
    return make_plant_shape(name, thinning);
}

}  // namespace karst::sandbox
