#pragma once

#include <array>

#include "sandbox/edit/tool.hpp"

namespace karst::sandbox::edit {

enum class Form { sphere, box, cylinder, capsule, mesh };
inline constexpr std::array<const char*, 5> form_names = {"Sphere", "Box", "Cylinder", "Capsule",
                                                          "Mesh"};
/// In the order of Brush.
inline constexpr std::array<const char*, 10> brush_names = {
    "Raise", "Lower", "Smooth", "Flatten", "Noise", "Ramp", "Amount", "Erode", "Slump", "Terrace"};

/// What the tools that have a radius share.
struct BrushSettings {
    static constexpr double least_radius = 0.05, most_radius = 48;

    double radius = 4, falloff = 0.7;
    double strength = 3;  ///< Metres a second.
    double opacity = 1;   ///< The strength of paint.
    int brush = 0, form = 0;
    double height = 1, sink = 0, turn = 0;  ///< Of a stamp: in widths, in radii and in degrees.
    bool follows_slope = false, shows_preview = true;
    std::string material;  ///< Empty: that of the rock which the stroke begins on.
    std::shared_ptr<const TriangleMesh>
        mesh;  ///< It fills the cube from -1 to 1 along its longest side.
};

/// Reads a mesh for stamping, and chooses it.
Result<> load_stamp(BrushSettings& settings, const std::filesystem::path& file);
Transform stamp_frame(const BrushSettings& settings, const Hit& at);
/// `scale` is of the radius. The form `mesh` needs one.
Shape stamp_shape(const BrushSettings& settings, const Hit& at, double scale = 1);
/// Of the scene and of all its volumes.
std::vector<std::string> material_names(const EditorContext& context);

}  // namespace karst::sandbox::edit
