#include "skin_builder.hpp"

namespace karst::formats {
namespace {

/// Its name is empty if the material has none.
aiString image_named_by(const aiMaterial& material, unsigned* channel = nullptr) {
    aiString name;
    if (material.GetTexture(aiTextureType_BASE_COLOR, 0, &name, nullptr, channel) != AI_SUCCESS)
        material.GetTexture(aiTextureType_DIFFUSE, 0, &name, nullptr, channel);
    return name;
}

}  // namespace

SkinBuilder::SkinBuilder(const aiScene& scene, const MeshMaterials& trimmings, bool is_linear,
                         FinishReader& reader)
    : scene_(scene),
      trimmings_(trimmings),
      is_linear_(is_linear),
      reader_(reader),
      trimmed_(reader.finishes_of(trimmings)),
      channels_(scene.mNumMaterials) {
    for (unsigned i = 0; i < scene.mNumMaterials; ++i)
        image_named_by(*scene.mMaterials[i], &channels_[i]);
}

double SkinBuilder::to_srgb(double part) const {
    part = part > 0 ? std::min(part, 1.0) : 0;
    if (!is_linear_ || part == 1) return part;
    return part < 0.0031308 ? 12.92 * part : 1.055 * std::pow(part, 1 / 2.4) - 0.055;
}

void SkinBuilder::add_vertex(const aiMesh& mesh, unsigned index, Vec3 position) {
    Skin::Vertex& vertex = skin_.vertices.emplace_back();
    vertex.position = {static_cast<float>(position.x), static_cast<float>(position.y),
                       static_cast<float>(position.z)};
    if (index < trimmings_.vertices.size()) {
        vertex.uv = trimmings_.vertices[index].uv;
        vertex.colour = trimmings_.vertices[index].colour;
        return;
    }
    const unsigned channel =
        mesh.mMaterialIndex < channels_.size() ? channels_[mesh.mMaterialIndex] : 0;
    if (mesh.HasTextureCoords(channel))
        vertex.uv =
            to_uv(mesh.mTextureCoords[channel][index].x, mesh.mTextureCoords[channel][index].y);
    if (!mesh.HasVertexColors(0)) return;
    const aiColor4D& colour = mesh.mColors[0][index];
    vertex.colour = {to_byte(to_srgb(colour.r)), to_byte(to_srgb(colour.g)),
                     to_byte(to_srgb(colour.b)), to_byte(colour.a)};
}

void SkinBuilder::add_triangle(const aiMesh& mesh, const aiFace& face) {
    const bool is_trimmed = face.mIndices[0] < trimmings_.vertices.size();
    const unsigned material =
        is_trimmed ? trimmings_.vertices[face.mIndices[0]].material : mesh.mMaterialIndex;
    const auto next = static_cast<std::uint16_t>(skin_.finishes.size() % Skin::max_finishes);
    const auto [known, is_new] = finish_of_material_.try_emplace(material, next);
    skin_.triangle_finishes.push_back(known->second);
    if (!is_new || skin_.finishes.size() == Skin::max_finishes) return;
    Finish& finish = skin_.finishes.emplace_back();
    if (is_trimmed) {
        finish = trimmed_[material];
    } else if (material < scene_.mNumMaterials) {
        finish = finish_of(*scene_.mMaterials[material]);
    }
    finish.name.resize(std::min<std::size_t>(finish.name.size(), UINT8_MAX));
}

Finish SkinBuilder::finish_of(const aiMaterial& material) {
    aiString name;
    material.Get(AI_MATKEY_NAME, name);
    Finish finish{name.C_Str()};
    if (const aiString file = image_named_by(material); file.length > 0) {
        const aiTexture* own = scene_.GetEmbeddedTexture(file.C_Str());
        // Only one that is still in its file's form has no height.
        finish.image =
            own == nullptr
                ? reader_.image_in(file.C_Str())
                : reader_.image_of(file.C_Str(), {reinterpret_cast<const std::byte*>(own->pcData),
                                                  own->mHeight == 0 ? own->mWidth : 0});
    }
    // An image takes the place of a diffuse colour, but multiplies a base colour.
    aiColor4D colour(1, 1, 1, 1);
    if (material.Get(AI_MATKEY_BASE_COLOR, colour) != AI_SUCCESS && !finish.image)
        material.Get(AI_MATKEY_COLOR_DIFFUSE, colour);
    finish.colour = {to_srgb(colour.r), to_srgb(colour.g), to_srgb(colour.b)};
    return finish;
}

}  // namespace karst::formats
