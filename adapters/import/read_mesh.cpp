#include <karst/import.hpp>

#include <algorithm>
#include <array>

#include "model_readers.hpp"

namespace karst {
namespace {

struct Format {
    std::u8string_view extension;
    Result<> (*read)(std::string_view content, formats::ModelBuilder& model);
    bool may_crash = false;
};

constexpr std::array<Format, 8> mesh_formats = {{{u8".obj", &formats::read_obj},
                                                 {u8".stl", &formats::read_stl},
                                                 {u8".ply", &formats::read_ply},
                                                 {u8".vox", &formats::read_vox},
                                                 {u8".gltf", &formats::read_gltf, true},
                                                 {u8".glb", &formats::read_gltf, true},
                                                 {u8".fbx", &formats::read_fbx, true},
                                                 {u8".dae", &formats::read_collada, true}}};

Result<SkinFile> read_model(const std::filesystem::path& file, bool wants_skin) {
    const Result<std::string> content = formats::read_file(file);
    if (!content) return content.error();
    const auto format =
        std::ranges::find(mesh_formats, formats::lower_case_extension(file), &Format::extension);
    if (format == mesh_formats.end())
        return Error{.message = "its name must end in " + std::string(formats::model_kinds)};
    if (content->empty()) return formats::damaged("it is empty");
    const auto read = [&] {
        formats::ModelBuilder model(file.parent_path(), wants_skin);
        const Result<> done = format->read(*content, model);
        return done ? model.finish() : done.error();
    };
    return format->may_crash ? formats::read_in_child(content->size(), read) : read();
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
    auto read = read_model(file, false);
    if (!read) return mesh_failure(file, read.error());
    return std::move(read->mesh);
}

Result<SkinFile> read_skin(const std::filesystem::path& file) {
    auto read = read_model(file, true);
    if (!read) return mesh_failure(file, read.error());
    for (std::string& warning : read->warnings) warning.insert(0, formats::in_quotes(file) + ": ");
    return read;
}

}  // namespace karst
