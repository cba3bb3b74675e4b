#pragma once

#include <map>
#include <string>
#include <vector>

#include "sandbox/render/model_mesh.hpp"
#include "sandbox/render/object_materials.hpp"
#include "sandbox/render/program.hpp"

namespace karst::sandbox {

/// A plant's or a prop's model in the GPU's memory, for model.glsl.
class GpuModel {
public:
    GpuModel(const ModelMesh& mesh, ObjectMaterialCache& coats);

    double radius() const { return radius_; }  ///< Metres from its origin, at scale 1.
    bool casts_shadow() const { return casts_shadow_; }
    bool is_of_file() const { return is_of_file_; }
    /// Of the shader's variant that draws it.
    const char* defines() const { return has_images_ ? "#define TEXTURED\n" : ""; }

    /// Adds its indices, and attributes 0 to 3, to the bound vertex array.
    void attach() const;
    /// Such a vertex array is bound.
    void draw(const Program& program, GLsizei instances) const;

private:
    struct Run {
        std::size_t first_index, index_count;
        std::shared_ptr<const ObjectMaterialCache::Texture> image;
    };

    GlObject<GlKind::buffer> vertices_, indices_;
    std::vector<Run> runs_;
    double radius_ = 0;
    bool casts_shadow_, is_of_file_, has_images_;
};

/// Each model is made or read when it is first needed, and stays.
class GpuModels {
public:
    GpuModels(Assets& assets, ObjectMaterialCache& coats) : assets_(assets), coats_(coats) {}

    /// A file's name or a built-in one. What cannot be read, or is unknown, gives a bush.
    /// `thinning` is as for make_plant_shape, and does nothing to a file.
    const GpuModel& find(const std::string& name, int thinning = 1);

private:
    ModelMesh make(const std::string& name, int thinning);

    Assets& assets_;
    ObjectMaterialCache& coats_;
    std::map<std::pair<std::string, int>, GpuModel> models_;
};

}  // namespace karst::sandbox
