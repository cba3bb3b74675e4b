#include "assimp_reader.hpp"

#include <assimp/MemoryIOWrapper.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <assimp/Importer.hpp>

#include <algorithm>
#include <list>
#include <numeric>
#include <span>
#include <tuple>
#include <utility>

#include "files.hpp"
#include "mesh_validation.hpp"
#include "skin_builder.hpp"

namespace karst::formats {
namespace {

/// The files that a mesh names. Assimp's own would wait for ever on a pipe.
class FilesBeside : public Assimp::IOSystem {
public:
    explicit FilesBeside(std::filesystem::path folder) : folder_(std::move(folder)) {}

    // NOLINTBEGIN(readability-identifier-naming)
    bool Exists(const char* name) const override { return bool{open_to_read(path_of(name))}; }
    char getOsSeparator() const override { return '/'; }
    Assimp::IOStream* Open(const char* name, const char* /*mode*/) override {
        auto content = read_file(path_of(name));
        if (!content) return nullptr;
        const std::string& kept = contents_.emplace_back(*std::move(content));
        return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(kept.data()),
                                          kept.size());
    }
    void Close(Assimp::IOStream* stream) override { delete stream; }
    // NOLINTEND(readability-identifier-naming)

private:
    std::filesystem::path path_of(std::string_view name) const {
        return folder_ / std::u8string(name.begin(), name.end());
    }

    std::filesystem::path folder_;
    std::list<std::string> contents_;
};

struct Instance {
    const aiMesh* mesh;
    aiMatrix4x4t<double> transform;
};

std::vector<Instance> instances_of(const aiScene& scene) {
    std::vector<Instance> instances;
    std::vector<std::pair<const aiNode*, aiMatrix4x4t<double>>> waiting = {{scene.mRootNode, {}}};
    for (std::size_t i = 0; i < waiting.size(); ++i) {
        const aiNode& node = *waiting[i].first;
        const auto transform = waiting[i].second * aiMatrix4x4t<double>(node.mTransformation);
        for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes)) {
            instances.push_back({scene.mMeshes[index], transform});
        }
        for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) {
            waiting.emplace_back(child, transform);
        }
    }
    return instances;
}

/// Assimp aborts, or reads past its arrays, if it triangulates faces that fail this.
Result<> check_faces(const aiMesh& mesh) {
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
        if (face.mNumIndices == 0 || face.mIndices == nullptr)
            return damaged("a face has no vertices");
        for (const unsigned index : std::span(face.mIndices, face.mNumIndices)) {
            if (index < mesh.mNumVertices) continue;
            return damaged("a face has the index " + std::to_string(index) +
                           ", but there are only " + std::to_string(mesh.mNumVertices) +
                           " vertices");
        }
    }
    for (const aiVector3D& p : std::span(mesh.mVertices, mesh.mNumVertices)) {
        if (!std::isfinite(double{p.x} + p.y + p.z)) return damaged("a vertex is not finite");
    }
    return {};
}

Result<> check_scene(const aiScene& scene) {
    for (const aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes)) {
        if (auto checked = check_faces(*mesh); !checked) return checked;
    }
    std::uint64_t triangles = 0;
    for (const auto& [mesh, transform] : instances_of(scene)) {
        for (const aiFace& face : std::span(mesh->mFaces, mesh->mNumFaces)) {
            triangles += std::max(face.mNumIndices, 2U) - 2;
        }
        if (triangles > TriangleMesh::max_triangles) break;
    }
    return check_triangle_count(triangles);
}

Result<> append(const Instance& instance, TriangleMesh& whole, std::optional<SkinBuilder>& skin) {
    constexpr std::uint32_t unused = UINT32_MAX;
    std::vector<std::uint32_t> places(instance.mesh->mNumVertices, unused);
    // A mirrored copy would be inside out, and cancel the shells that it overlaps.
    const bool mirrored = instance.transform.Determinant() < 0;
    for (const aiFace& face : std::span(instance.mesh->mFaces, instance.mesh->mNumFaces)) {
        if (face.mNumIndices != 3) continue;
        if (skin) skin->add_triangle(*instance.mesh, face);
        for (int corner = 0; corner < 3; ++corner) {
            const unsigned index = face.mIndices[mirrored ? 2 - corner : corner];
            if (places[index] == unused) {
                const auto p =
                    instance.transform * aiVector3t<double>(instance.mesh->mVertices[index]);
                if (!std::isfinite(p.x + p.y + p.z)) return damaged("a transform is not finite");
                places[index] = static_cast<std::uint32_t>(whole.positions.size());
                whole.positions.push_back({p.x, p.y, p.z});
                if (skin) skin->add_vertex(*instance.mesh, index, whole.positions.back());
            }
            whole.indices.push_back(places[index]);
        }
    }
    return {};
}

/// Assimp's own joining leaves vertices apart that differ in their normals or texture coordinates.
template <class Vertex, class Key>
void weld(std::vector<Vertex>& vertices, std::vector<std::uint32_t>& indices, Key key) {
    const std::vector<Vertex> loose = std::exchange(vertices, {});
    std::vector<std::uint32_t> order(loose.size());
    std::iota(order.begin(), order.end(), 0U);
    std::ranges::stable_sort(order, {}, [&](std::uint32_t i) { return key(loose[i]); });
    std::vector<std::uint32_t> places(loose.size());
    for (const std::uint32_t i : order) {
        if (vertices.empty() || vertices.back() != loose[i]) vertices.push_back(loose[i]);
        places[i] = static_cast<std::uint32_t>(vertices.size() - 1);
    }
    for (std::uint32_t& index : indices) index = places[index];
}

Error refusal(const Assimp::Importer& importer) {
    std::string cause = std::string(importer.GetErrorString()).substr(0, 200);
    std::ranges::replace_if(cause, [](char c) { return c < ' ' || c > '~'; }, ' ');
    return damaged("it is damaged, cut off or of another kind (" + cause + ")");
}

}  // namespace

Result<SkinFile> read_with_assimp(const std::string& content, const std::string& format,
                                  const std::filesystem::path& folder,
                                  const MeshMaterials* trimmings) {
    Assimp::Importer importer;
    importer.SetIOHandler(new FilesBeside(folder));
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    const aiScene* scene =
        importer.ReadFileFromMemory(content.data(), content.size(), 0, format.c_str());
    if (scene == nullptr || scene->mRootNode == nullptr) return refusal(importer);
    if (auto checked = check_scene(*scene); !checked) return checked.error();
    scene = importer.ApplyPostProcessing(aiProcess_Triangulate | aiProcess_GlobalScale);
    if (scene == nullptr) return refusal(importer);

    SkinFile file;
    FinishReader reader(folder, file.warnings);
    std::optional<SkinBuilder> skin;
    if (trimmings != nullptr) skin.emplace(*scene, *trimmings, format.starts_with("gl"), reader);
    TriangleMesh& mesh = file.mesh;
    for (const Instance& instance : instances_of(*scene)) {
        if (auto appended = append(instance, mesh, skin); !appended) return appended.error();
    }
    if (auto counted = check_triangle_count(mesh.indices.size() / 3); !counted)
        return counted.error();
    if (skin) {
        file.skin = skin->take();
        file.skin.indices = mesh.indices;
        weld(file.skin.vertices, file.skin.indices, [](const Skin::Vertex& v) {
            return std::tie(v.position.x, v.position.y, v.position.z, v.uv.x, v.uv.y, v.colour);
        });
    }
    weld(mesh.positions, mesh.indices, [](const Vec3& p) { return std::tie(p.x, p.y, p.z); });
    return file;
}

}  // namespace karst::formats
