#include <assimp/scene.h>
#include <assimp/IOSystem.hpp>
#include <assimp/Importer.hpp>

#include <glm/gtc/type_ptr.hpp>

#include "disk/text.hpp"
#include "model_readers.hpp"
#include "text_cursor.hpp"

namespace karst::formats {
namespace {

/// So that Assimp reads nothing but what it is given.
class NoFiles : public Assimp::IOSystem {
public:
    // NOLINTBEGIN(readability-identifier-naming)
    bool Exists(const char* /*name*/) const override { return false; }
    char getOsSeparator() const override { return '/'; }
    Assimp::IOStream* Open(const char* /*name*/, const char* /*mode*/) override { return nullptr; }
    void Close(Assimp::IOStream* /*stream*/) override {}
    // NOLINTEND(readability-identifier-naming)
};

glm::dmat4 matrix_of(const aiMatrix4x4& rows) {
    return glm::transpose(glm::dmat4(glm::make_mat4(&rows.a1)));
}
glm::dvec3 vector_of(const aiVector3D& v) { return {v.x, v.y, v.z}; }

/// From an FBX's own axes and unit. Assimp puts this into the root only from version 5.4 on.
glm::dmat4 upright_in_metres(const aiScene& scene) {
    const auto setting = [&]<class Number>(const std::string& key, Number usual) {
        if (scene.mMetaData != nullptr) scene.mMetaData->Get(key, usual);
        return usual;
    };
    // Versions differ in its type.
    const double unit = setting("UnitScaleFactor", double{setting("UnitScaleFactor", 1.0F)}) / 100;
    glm::dmat4 matrix(0);
    int row = 0;
    for (const std::string axis : {"CoordAxis", "UpAxis", "FrontAxis"}) {
        matrix[std::clamp(setting(axis, row), 0, 2)][row] =
            setting(axis + "Sign", 1) < 0 ? -unit : unit;
        ++row;
    }
    matrix[3][3] = 1;
    return matrix;
}

/// Its name is empty if the material has none.
aiString image_named_by(const aiMaterial& material, unsigned* channel = nullptr) {
    aiString name;
    if (material.GetTexture(aiTextureType_BASE_COLOR, 0, &name, nullptr, channel) != AI_SUCCESS)
        material.GetTexture(aiTextureType_DIFFUSE, 0, &name, nullptr, channel);
    return name;
}

class AssimpReader {
public:
    AssimpReader(const aiScene& scene, const glm::dmat4& root, ModelBuilder& model)
        : scene_(scene), model_(model), nodes_{{scene.mRootNode, root}} {
        for (std::size_t i = 0; i < nodes_.size(); ++i) {
            const auto [node, place] = nodes_[i];
            places_.try_emplace(node->mName.C_Str(), place);
            for (const aiNode* child : std::span(node->mChildren, node->mNumChildren))
                nodes_.emplace_back(child, place * matrix_of(child->mTransformation));
        }
    }

    Result<> read() {
        for (const auto& [node, place] : nodes_) {
            for (const unsigned index : std::span(node->mMeshes, node->mNumMeshes)) {
                if (Result<> added = add(*scene_.mMeshes[index], place); !added) return added;
            }
        }
        return {};
    }

private:
    Result<> add(const aiMesh& mesh, const glm::dmat4& place) {
        const aiMaterial& material = *scene_.mMaterials[mesh.mMaterialIndex];
        unsigned channel = 0;
        image_named_by(material, &channel);
        Part part;
        for (unsigned i = 0; i < mesh.mNumVertices; ++i) {
            part.positions.push_back(morphed(mesh, i));
            if (mesh.HasTextureCoords(channel))
                part.uvs.push_back(to_uv(mesh.mTextureCoords[channel][i].x,
                                         1 - mesh.mTextureCoords[channel][i].y));
            if (!mesh.HasVertexColors(0)) continue;
            const aiColor4D& colour = mesh.mColors[0][i];
            part.colours.push_back(
                {to_byte(colour.r), to_byte(colour.g), to_byte(colour.b), to_byte(colour.a)});
        }
        if (mesh.HasBones()) pose(mesh, glm::inverse(place), part);
        for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
            if (Result<> added = part.add_polygon({face.mIndices, face.mNumIndices}); !added)
                return added;
        }
        return model_.add(part, place, mesh.mMaterialIndex, [&] { return finish_of(material); });
    }

    static glm::dvec3 morphed(const aiMesh& mesh, unsigned i) {
        const glm::dvec3 rest = vector_of(mesh.mVertices[i]);
        glm::dvec3 position = rest;
        for (const aiAnimMesh* target : std::span(mesh.mAnimMeshes, mesh.mNumAnimMeshes)) {
            if (target->HasPositions() && i < target->mNumVertices)
                position += double{target->mWeight} * (vector_of(target->mVertices[i]) - rest);
        }
        return position;
    }

    void pose(const aiMesh& mesh, const glm::dmat4& to_mesh, Part& part) const {
        std::vector<glm::dvec4> sums(part.positions.size(), glm::dvec4(0));
        for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
            const auto joint = places_.find(bone->mName.C_Str());
            if (joint == places_.end()) continue;
            const glm::dmat4 moved = to_mesh * joint->second * matrix_of(bone->mOffsetMatrix);
            for (const auto& [vertex, weight] : std::span(bone->mWeights, bone->mNumWeights)) {
                if (vertex < sums.size())
                    sums[vertex] +=
                        double{weight} * (moved * glm::dvec4(part.positions[vertex], 1));
            }
        }
        for (std::size_t i = 0; i < sums.size(); ++i) {
            if (sums[i].w > 0) part.positions[i] = glm::dvec3(sums[i]) / sums[i].w;
        }
    }

    Finish finish_of(const aiMaterial& material) {
        aiString name;
        material.Get(AI_MATKEY_NAME, name);
        Finish finish{name.C_Str()};
        if (const aiString file = image_named_by(material); file.length > 0) {
            const aiTexture* own = scene_.GetEmbeddedTexture(file.C_Str());
            // Only one that is still in its file's form has no height.
            finish.image = own == nullptr
                               ? model_.finishes().image_in(file.C_Str())
                               : model_.finishes().image_of(
                                     file.C_Str(), {reinterpret_cast<const std::byte*>(own->pcData),
                                                    own->mHeight == 0 ? own->mWidth : 0});
        }
        // An image takes the place of a diffuse colour, but multiplies a base colour.
        aiColor4D colour(1, 1, 1, 1);
        if (material.Get(AI_MATKEY_BASE_COLOR, colour) != AI_SUCCESS && !finish.image)
            material.Get(AI_MATKEY_COLOR_DIFFUSE, colour);
        finish.colour = {colour.r, colour.g, colour.b};
        return finish;
    }

    const aiScene& scene_;
    ModelBuilder& model_;
    std::vector<std::pair<const aiNode*, glm::dmat4>> nodes_;
    std::map<std::string, glm::dmat4> places_;
};

Result<> read_with_assimp(std::string_view content, const std::string& format,
                          ModelBuilder& model) {
    Assimp::Importer importer;
    importer.SetIOHandler(new NoFiles);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    const aiScene* scene =
        importer.ReadFileFromMemory(content.data(), content.size(), 0, format.c_str());
    if (scene == nullptr || scene->mRootNode == nullptr)
        return damaged("it is damaged, cut off or of another kind (" +
                       in_one_line(importer.GetErrorString()) + ")");
    const glm::dmat4 root =
        format == "fbx" ? upright_in_metres(*scene) : matrix_of(scene->mRootNode->mTransformation);
    // Assimp gives an FBX's blend shapes the weight 1, whatever the file says.
    for (aiMesh* mesh : std::span(scene->mMeshes, format == "fbx" ? scene->mNumMeshes : 0)) {
        for (aiAnimMesh* target : std::span(mesh->mAnimMeshes, mesh->mNumAnimMeshes))
            target->mWeight = 0;
    }
    return AssimpReader(*scene, root, model).read();
}

/// Such as 7400.
std::optional<std::uint32_t> fbx_version(std::string_view content) {
    constexpr std::size_t in_binary = 23;
    if (content.starts_with("Kaydara FBX Binary") && content.size() >= in_binary + 4)
        return little_endian_at(content, in_binary);
    content.remove_prefix(std::min(content.find("FBXVersion:"), content.size()));
    take_word(content);
    return to_number<std::uint32_t>(take_word(content));
}

}  // namespace

Result<> read_fbx(std::string_view content, ModelBuilder& model) {
    if (const std::optional<std::uint32_t> version = fbx_version(content);
        version && *version < 7100) {
        return Error{ErrorCode::incompatible,
                     "it is FBX " + std::to_string(*version / 1000) + '.' +
                         std::to_string(*version / 100 % 10) +
                         "; export it as FBX 7.1 (2011) or later, or as glTF"};
    }
    const Result<std::string_view> text = disk::as_text(content);
    return read_with_assimp(text ? *text : content, "fbx", model);
}

Result<> read_collada(std::string_view content, ModelBuilder& model) {
    return read_with_assimp(content, "dae", model);
}

}  // namespace karst::formats
