#include <karst/import.hpp>

#include <algorithm>
#include <array>

#include "assimp_reader.hpp"
#include "files.hpp"
#include "mesh_validation.hpp"

namespace karst {
namespace {

struct Format {
    std::u8string_view extension;
    Result<> (*screen)(std::string& content, formats::MeshMaterials* kept);
};

/// For a format whose looks Assimp reads.
template <Result<> (*Screen)(std::string&)>
Result<> untrimmed(std::string& content, formats::MeshMaterials* /*kept*/) {
    return Screen(content);
}

constexpr std::array<Format, 6> mesh_formats = {{{u8".obj", &formats::screen_obj},
                                                 {u8".stl", &untrimmed<formats::screen_stl>},
                                                 {u8".ply", &formats::screen_ply},
                                                 {u8".gltf", &untrimmed<formats::screen_gltf>},
                                                 {u8".glb", &untrimmed<formats::screen_glb>},
                                                 {u8".fbx", &untrimmed<formats::screen_fbx>}}};

Result<SkinFile> read_triangles(const std::filesystem::path& file, formats::MeshMaterials* kept) {
    auto content = formats::read_file(file);
    if (!content) return content.error();
    const std::u8string extension = formats::lower_case_extension(file);
    const auto format = std::ranges::find(mesh_formats, extension, &Format::extension);
    if (format == mesh_formats.end()) {
        return Error{ErrorCode::invalid_argument,
                     "its name must end in .obj, .stl, .ply, .gltf, .glb or .fbx"};
    }
    if (content->empty()) return formats::damaged("it is empty");
    if (auto screened = format->screen(*content, kept); !screened) return screened.error();
    return formats::read_with_assimp(*content, {extension.begin() + 1, extension.end()},
                                     file.parent_path(), kept);
}

Error mesh_failure(const std::filesystem::path& file, const Error& error) {
    return {error.code, "cannot read the mesh " + formats::in_quotes(file) + ": " + error.message};
}

}  // namespace

bool is_mesh_file(const std::filesystem::path& file) {
    return std::ranges::count(mesh_formats, formats::lower_case_extension(file),
                              &Format::extension) > 0;
}

Result<TriangleMesh> read_mesh(const std::filesystem::path& file) {
    auto read = read_triangles(file, nullptr);
    if (!read) return mesh_failure(file, read.error());
    return std::move(read->mesh);
}

Result<SkinFile> read_skin(const std::filesystem::path& file) {
    formats::MeshMaterials kept;
    auto read = read_triangles(file, &kept);
    if (!read) return mesh_failure(file, read.error());
    for (std::string& warning : read->warnings) warning.insert(0, formats::in_quotes(file) + ": ");
    return read;
}

}  // namespace karst
