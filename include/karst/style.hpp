#pragma once

#include <optional>

namespace karst {

enum class Style {
    contoured,  ///< Dual contouring: smooth, with edges as sharp as asked for.
    smooth,     ///< Marching cubes.
    blocky,     ///< A cube for each voxel.
};

enum class Shading {
    smooth,  ///< Triangles share vertices and their normals.
    flat,    ///< Each face has vertices of its own, with its normal.
};

/// How a volume's voxels become triangles. No edit, save or hash rests on it.
struct MeshStyle {
    Style style = Style::contoured;
    double sharpness = 0.35;  ///< Of the contoured style, 0 to 1. At 1 a box keeps its corners.
    std::optional<Shading> shading;  ///< None: flat for the blocky style, and else smooth.

    friend bool operator==(const MeshStyle&, const MeshStyle&) = default;
};

enum class UpAxis { y, z };
enum class Handedness { right, left };
enum class Winding { counter_clockwise, clockwise };

/// How a mesh tells its materials.
enum class MeshMaterials {
    sections,  ///< Triangles are sorted by material, which gives hard edges.
    weights,   ///< Each vertex has a weight for each of the piece's four heaviest materials.
};

/// The conventions of the host's renderer and physics, for pieces and their transforms. Everything
/// else stays in metres, Y up and right-handed. X is the same in all.
struct MeshOutput {
    MeshMaterials materials = MeshMaterials::sections;  ///< Collision always has sections.
    UpAxis up = UpAxis::y;
    Handedness handedness = Handedness::right;
    Winding winding = Winding::counter_clockwise;  ///< As drawn, seen from the air.
    double units_per_metre = 1;                    ///< 0.000001 to 1,000,000.
};

}  // namespace karst
