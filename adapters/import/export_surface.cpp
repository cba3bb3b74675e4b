#include <karst/import.hpp>

#include "files.hpp"
#include "mesh_writers.hpp"
#include "vertex_colours.hpp"

namespace karst {
namespace {

/// Each with the task that gives its surface.
using UnmeshedVolumes = std::vector<std::pair<formats::MeshedVolume, Task<Surface>>>;

Result<std::int64_t> write_surface(const UnmeshedVolumes& unmeshed, const WorldView& view,
                                   bool has_lods, const std::filesystem::path& file) {
    const std::u8string extension = formats::lower_case_extension(file);
    if (extension != u8".obj" && extension != u8".glb") {
        return Error{ErrorCode::invalid_argument, "its name must end in .obj or .glb"};
    }
    const auto write = extension == u8".obj" ? &formats::write_obj : &formats::write_glb;

    std::int64_t triangles = 0;
    // Meshing starts once the file is open, so that a wrong path costs no time.
    const auto done = formats::replace_file(file, [&](std::ostream& out) -> Result<> {
        std::vector<formats::MeshedVolume> volumes;
        for (const auto& [volume, mesh] : unmeshed) {
            auto surface = mesh();
            if (!surface) return surface.error();
            triangles += std::ssize(surface->indices) / 3;
            if (surface->indices.empty()) continue;
            formats::MeshedVolume& meshed = volumes.emplace_back(volume);
            meshed.surface = *std::move(surface);
            if (extension != u8".glb") continue;
            auto colours = formats::vertex_colours(view, meshed, has_lods);
            if (!colours) return colours.error();
            meshed.colours = *std::move(colours);
        }
        return write(volumes, out);
    });
    if (!done) return done.error();
    return triangles;
}

}  // namespace

Result<std::int64_t> export_surface(const World& world, const std::filesystem::path& file,
                                    std::optional<WorldPos> viewer) {
    return export_surface_task(world, file, viewer)();
}

Task<std::int64_t> export_surface_task(const World& world, const std::filesystem::path& file,
                                       std::optional<WorldPos> viewer) {
    UnmeshedVolumes volumes;
    for (const Volume& volume : world.volumes()) {
        const std::span<const MaterialDef> materials = volume.materials();
        volumes.push_back({{volume.id(),
                            volume.def().name,
                            volume.transform().position,
                            {materials.begin(), materials.end()}},
                           volume.closed_surface_task(viewer)});
    }
    return [file, view = world.view(), has_lods = viewer.has_value(),
            volumes = std::move(volumes)]() -> Result<std::int64_t> {
        auto triangles = write_surface(volumes, view, has_lods, file);
        if (triangles) return triangles;
        return formats::export_failure(file, triangles.error());
    };
}

}  // namespace karst
