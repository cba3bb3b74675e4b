#include <karst/import.hpp>

#include "files.hpp"
#include "mesh_writers.hpp"

namespace karst {
namespace {

Result<std::int64_t> write_surface(const World& world, const std::filesystem::path& file,
                                   std::optional<WorldPos> viewer) {
    const std::u8string extension = formats::lower_case_extension(file);
    if (extension != u8".obj" && extension != u8".glb") {
        return Error{ErrorCode::invalid_argument, "its name must end in .obj or .glb"};
    }
    const auto write = extension == u8".obj" ? &formats::write_obj : &formats::write_glb;

    std::int64_t triangles = 0;
    // Meshing starts once the file is open, so that a wrong path costs no time.
    const auto done = formats::replace_file(file, [&](std::ostream& out) -> Result<> {
        std::vector<formats::MeshedVolume> volumes;
        for (const Volume& volume : world.volumes()) {
            auto surface = volume.closed_surface(viewer);
            if (!surface) return surface.error();
            triangles += std::ssize(surface->indices) / 3;
            if (!surface->indices.empty()) volumes.push_back({volume, *std::move(surface)});
        }
        return write(volumes, out);
    });
    if (!done) return done.error();
    return triangles;
}

}  // namespace

Result<std::int64_t> export_surface(const World& world, const std::filesystem::path& file,
                                    std::optional<WorldPos> viewer) {
    auto triangles = write_surface(world, file, viewer);
    if (triangles) return triangles;
    return formats::export_failure(file, triangles.error());
}

}  // namespace karst
