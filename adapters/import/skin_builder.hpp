#pragma once

#include <assimp/scene.h>

#include "finish_reader.hpp"

namespace karst::formats {

/// Gathers the looks of an Assimp scene, as its triangles are taken.
class SkinBuilder {
public:
    /// `trimmings` count in place of the scene's own looks, unless they have no vertices.
    SkinBuilder(const aiScene& scene, const MeshMaterials& trimmings, bool is_linear,
                FinishReader& reader);

    void add_vertex(const aiMesh& mesh, unsigned index, Vec3 position);
    void add_triangle(const aiMesh& mesh, const aiFace& face);
    /// It has no indices, and only the finishes that are in use.
    Skin take() { return std::move(skin_); }

private:
    double to_srgb(double part) const;
    Finish finish_of(const aiMaterial& material);

    const aiScene& scene_;
    const MeshMaterials& trimmings_;
    bool is_linear_;  ///< Whether its colours are.
    FinishReader& reader_;
    std::vector<Finish> trimmed_;
    std::vector<unsigned> channels_;  ///< Of the coordinates that each material's image takes.
    std::map<unsigned, std::uint16_t> finish_of_material_;
    Skin skin_;
};

}  // namespace karst::formats
