#pragma once

#include <optional>

namespace karst {

/// The meshing algorithm.
enum class Style {
    contoured,  ///< Dual contouring: smooth, with edges as sharp as asked for.
    smooth,     ///< Marching cubes, which rounds every edge.
    blocky,     ///< A cube for each voxel.
};

/// How a mesh's normals are made.
enum class Shading {
    smooth,  ///< Triangles share vertices and their normals.
    flat,    ///< Each face has vertices of its own, with its normal.
};

/// How a volume's voxels become triangles. It affects no edit, save or hash.
struct MeshStyle {
    Style style = Style::contoured;  ///< With `blocky`, queries follow the cubes too.
    double sharpness = 0.35;  ///< For the contoured style, 0 to 1. At 1 a box keeps its corners.
    std::optional<Shading> shading;  ///< Unset: flat for the blocky style, otherwise smooth.

    friend bool operator==(const MeshStyle&, const MeshStyle&) = default;
};

/// The axis that points up in the game's engine.
enum class UpAxis {
    y,  ///< As in Karst, Godot, Unity and OGRE.
    z,  ///< As in Unreal.
};
/// The handedness of the engine's axes.
enum class Handedness {
    right,  ///< As in Karst, Godot and OGRE.
    left,   ///< As in Unity and Unreal.
};
/// The order of a front face's vertices.
enum class Winding {
    counter_clockwise,  ///< As in OGRE and Unreal.
    clockwise,          ///< As in Godot and Unity.
};

/// How a mesh says which material is where.
enum class MeshMaterials {
    sections,  ///< Triangles are sorted by material, which gives hard edges.
    weights,   ///< Each vertex has a weight for each of the piece's four heaviest materials.
};

/// The conventions of the host's renderer and physics, for pieces and their transforms. Everything
/// else stays in metres, Y up and right-handed. X is the same in all.
struct MeshOutput {
    MeshMaterials materials = MeshMaterials::sections;  ///< Collision always has sections.
    UpAxis up = UpAxis::y;                              ///< Z up swaps the roles of Y and Z.
    Handedness handedness = Handedness::right;          ///< Left mirrors one horizontal axis.
    Winding winding = Winding::counter_clockwise;       ///< As drawn, seen from the air.
    double units_per_metre = 1;                         ///< 0.000001 to 1,000,000.
};

}  // namespace karst
