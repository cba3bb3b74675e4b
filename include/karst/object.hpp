#pragma once

#include <array>
#include <karst/geometry.hpp>
#include <karst/skin.hpp>
#include <memory>
#include <optional>
#include <string>

namespace karst {

/// The faces that carving lays open. With no material and no colour they have the outside's first
/// finish, tinted.
struct CutFaces {
    std::string material;                         ///< A name that the renderer knows.
    std::optional<std::array<double, 3>> colour;  ///< A plain one, in sRGB.
    std::array<double, 3> tint = {0.7, 0.7, 0.7};
    double tiling = 1;  ///< Repeats of their coordinates in a metre of the object's own space.
};

/// Makes a Block or a MeshSolid a destructible object: all of it is always meshed, at full detail,
/// and it keeps its looks. If its Collapse has no anchor, it becomes a body when first carved.
struct Object {
    /// Voxels along its longest side, 2 to 1,000, in place of VolumeDef::voxel_size.
    std::optional<int> cells;
    /// Its outside, with the centre of its bounds at the volume's. It must not change once used.
    std::shared_ptr<const Skin> skin;
    /// Of its outside, in sRGB, if it has no skin. None: the colour of its fill.
    std::optional<std::array<double, 3>> colour;
    CutFaces cut = {};
    /// The materials of the palette that its triangles tell. Empty: those of their voxels.
    std::string outside, inside;
};

/// The base of a fragment: rock that broke off another volume. Karst makes these.
struct Remnant {
    std::string origin;  ///< The name of the volume that it was first a part of.
    Vec3 offset = {};    ///< From the centre of that to its own, along the axes of both.
    double scale = 1;    ///< Metres for each unit of that volume's skin.
    std::string voxels;  ///< Encoded, if it is saved or has come from a server.
};

}  // namespace karst
