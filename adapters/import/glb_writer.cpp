#include <assimp/material.h>
#include <assimp/scene.h>
#include <assimp/Exporter.hpp>

#include <cmath>

#include "mesh_writers.hpp"

// Assimp's scene owns what its raw pointers point to, and frees it with delete.
namespace karst::formats {
namespace {

aiVector3D to_floats(Vec3 v) {
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

/// glTF has only floats, so vertices are relative to a nearby point that floats hold exactly. For a
/// volume near the world's origin it is the origin, and the node has no transform.
WorldPos local_origin(WorldPos centre) {
    const auto snap = [](double metres) { return std::trunc(metres / 1024) * 1024; };
    return {snap(centre.x), snap(centre.y), snap(centre.z)};
}

aiColor4D linear_colour(const Look& look) {
    const auto linear = [](double srgb) {
        return static_cast<float>(srgb <= 0.04045 ? srgb / 12.92
                                                  : std::pow((srgb + 0.055) / 1.055, 2.4));
    };
    return {linear(look.colour[0]), linear(look.colour[1]), linear(look.colour[2]), 1};
}

// One mesh for all materials, because Assimp gives each mesh vertices of its own, and a mesh for
// each material would be open along their borders.
aiMesh* new_mesh(const MeshedVolume& meshed, WorldPos origin) {
    const Surface& surface = meshed.surface;
    auto* mesh = new aiMesh;
    mesh->mName = meshed.name;
    mesh->mPrimitiveTypes = aiPrimitiveType_TRIANGLE;
    mesh->mNumVertices = static_cast<unsigned>(surface.positions.size());
    mesh->mVertices = new aiVector3D[mesh->mNumVertices];
    mesh->mNormals = new aiVector3D[mesh->mNumVertices];
    mesh->mColors[0] = new aiColor4D[mesh->mNumVertices];
    for (unsigned i = 0; i < mesh->mNumVertices; ++i) {
        mesh->mVertices[i] = to_floats(surface.positions[i] - origin);
        mesh->mNormals[i] = {surface.normals[i].x, surface.normals[i].y, surface.normals[i].z};
    }
    for (const Section& section : surface.sections) {
        const aiColor4D colour = linear_colour(meshed.material_of(section).look);
        for (std::uint32_t i = 0; i < section.index_count; ++i) {
            mesh->mColors[0][surface.indices[section.first_index + i]] = colour;
        }
    }
    mesh->mNumFaces = static_cast<unsigned>(surface.indices.size() / 3);
    mesh->mFaces = new aiFace[mesh->mNumFaces];
    for (std::size_t i = 0; i < mesh->mNumFaces; ++i) {
        const std::uint32_t* corners = &surface.indices[3 * i];
        mesh->mFaces[i].mNumIndices = 3;
        mesh->mFaces[i].mIndices = new unsigned[3]{corners[0], corners[1], corners[2]};
    }
    return mesh;
}

aiMaterial* new_matte_material() {
    auto* material = new aiMaterial;
    const aiString name("ground");
    const float metallic = 0;  // glTF's default is polished metal.
    material->AddProperty(&name, AI_MATKEY_NAME);
    material->AddProperty(&metallic, 1, AI_MATKEY_METALLIC_FACTOR);
    return material;
}

}  // namespace

Result<> write_glb(std::span<const MeshedVolume> volumes, std::ostream& out) {
    aiScene scene;
    scene.mRootNode = new aiNode("world");
    scene.mNumMaterials = 1;
    scene.mMaterials = new aiMaterial*[1];
    scene.mMaterials[0] = new_matte_material();
    if (!volumes.empty()) scene.mMeshes = new aiMesh*[volumes.size()];
    for (const MeshedVolume& meshed : volumes) {
        const WorldPos origin = local_origin(meshed.centre);
        auto* node = new aiNode(meshed.name);
        aiMatrix4x4::Translation(to_floats(origin - WorldPos{}), node->mTransformation);
        node->mNumMeshes = 1;
        node->mMeshes = new unsigned[1]{scene.mNumMeshes};
        scene.mRootNode->addChildren(1, &node);
        scene.mMeshes[scene.mNumMeshes++] = new_mesh(meshed, origin);
    }

    // To memory, because Assimp's own files do not report a full disk. The id "glb" is glTF 1.
    Assimp::Exporter exporter;
    const aiExportDataBlob* blob = exporter.ExportToBlob(&scene, "glb2");
    if (blob == nullptr) return Error{ErrorCode::io, exporter.GetErrorString()};
    out.write(static_cast<const char*>(blob->data), static_cast<std::streamsize>(blob->size));
    return {};
}

}  // namespace karst::formats
