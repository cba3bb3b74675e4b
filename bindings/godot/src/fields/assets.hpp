#pragma once

#include <karst/layout.hpp>
#include <karst/result.hpp>

#include "engine/instance.hpp"

// Karst's heightmaps, meshes and palettes, from Godot's resources.
namespace karst::godot {

/// An uncompressed copy of an Image, or of a Texture2D's. Null if it has no pixels.
gd::Image image_of(const gd::Variant& source);
/// From the red channel. `property` is for the error.
Result<std::shared_ptr<const Heightmap>> heightmap_of(const gd::Variant& source,
                                                      const std::string& property);
/// Brightness times opacity, or opacity alone if the picture is black.
Result<std::shared_ptr<const Heightmap>> brush_image_of(const gd::Variant& source);

/// All triangles of a mesh, with a finish for each of its surfaces.
struct Model {
    std::shared_ptr<const TriangleMesh> mesh;
    std::shared_ptr<const Skin> skin;
    Vec3 centre;  ///< Of its bounds.
};
Result<Model> model_of(const gd::Mesh& mesh, const gd::Transform3D& transform = {});

/// Empty for null.
Result<std::vector<MaterialDef>> materials_of(const Instance* palette);
/// The item of an array of resources that has this `name`, or null.
const Instance* find_named(const gd::Variant& array, const std::string& name);

}  // namespace karst::godot
