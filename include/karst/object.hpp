#pragma once

#include <array>
#include <karst/geometry.hpp>
#include <karst/skin.hpp>
#include <memory>
#include <optional>
#include <string>

namespace karst {

/// The look of the faces that carving exposes. With no material and no colour, they get the first
/// finish of the outside, times `tint`.
struct CutFaces {
    std::string material;                          ///< A name that the renderer knows.
    std::optional<std::array<double, 3>> colour;   ///< A plain colour, in sRGB.
    std::array<double, 3> tint = {0.7, 0.7, 0.7};  ///< Multiplies red, green and blue.
    double tiling = 1;  ///< Texture repeats per metre of the object's own space.
};

/// Makes a Block or a MeshSolid a destructible object, which is always meshed at full detail and
/// keeps its textures. If its Collapse has no anchor, it becomes a rigid body when it is carved,
/// when a blast or a body reaches it, or when what it rests on goes.
struct Object {
    /// Voxels along its longest side, 2 to 1,000, in place of VolumeDef::voxel_size.
    std::optional<int> cells;
    /// The textured model to show outside, with the centre of its bounds at the volume's centre. It
    /// must not change once used.
    std::shared_ptr<const Skin> skin;
    /// The outside's colour in sRGB, if there is no skin. Unset: the colour of the fill.
    std::optional<std::array<double, 3>> colour;
    CutFaces cut = {};  ///< The look of the inside.
    /// The palette materials that outer and cut triangles report. Empty: the materials of their
    /// voxels.
    std::string outside, inside;
};

/// The base of a fragment: rock that broke off another volume. Only Karst makes these.
struct Remnant {
    std::string origin;  ///< The name of the volume that it was first a part of.
    /// Metres from the origin volume's centre to this one's, along their shared axes.
    Vec3 offset = {};
    double scale = 1;    ///< Metres for each unit of the origin volume's skin.
    std::string voxels;  ///< The encoded rock, if the fragment is saved or came from a server.
};

}  // namespace karst
