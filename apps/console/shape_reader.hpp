#pragma once

#include <filesystem>
#include <memory>

#include <karst/shapes.hpp>

#include "console/arguments.hpp"

namespace karst::console {

/// Makes a shape of "X Y Z RADIUS" and its settings.
class ShapeReader {
public:
    /// A fault goes to the settings.
    Shape read(Arguments& part);

private:
    /// Where a mesh's bounds lie.
    struct Model {
        std::shared_ptr<const TriangleMesh> mesh;
        Vec3 centre = {};
        double longest_side = 1;
    };

    Result<Model> load(const std::filesystem::path& file);
    Shape read_stamp(scene::Table& settings, const Sphere& reach);

    // The last file, so that stamping it again reuses the voxels that the world has made of it.
    std::filesystem::path file_;
    std::filesystem::file_time_type written_;
    Model model_;
};

}  // namespace karst::console
