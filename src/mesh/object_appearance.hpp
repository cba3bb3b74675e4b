#pragma once

#include <cstdint>
#include <karst/mesh.hpp>
#include <memory>

#include "field/grid.hpp"
#include "mesh/creases.hpp"
#include "mesh/skin_map.hpp"

namespace karst::detail {

/// The looks of an object, which its fragments share.
struct ObjectAppearance {
    std::shared_ptr<const SkinMap> skin;  ///< Or null. Its centre is the object's origin.
    double scale = 1;                     ///< Metres for each of the skin's units.
    double tiling = 1;                    ///< As in CutFaces.
    MaterialId outside, inside;           ///< None: those of the voxels.
    std::uint16_t cut_finish = 1;
};

/// The piece that is to be dressed.
struct PieceToTexture {
    const Grid& now;
    const Grid& pristine;  ///< The same box, around the piece's `grid_box`, before any edit.
    VoxelPos corner;       ///< The piece's first voxel.
    double voxel_size = 1;
    Vec3 origin;  ///< That corner in the object's own space, in metres.
    bool for_collision = false;
    bool flat = false;  ///< Whether each face is to have its own normal.
    MeshOutput output;
    bool keeps_triangles = false;         ///< If so, none is split along the outline of a cut.
    std::span<const Exposure> exposures;  ///< Of each vertex, or empty.
};

/// Sorts a mesh with sections, in the default MeshOutput, by finish and then by material, gives
/// visuals their coordinates and colours, and puts it in the output's conventions.
Mesh dress(const Mesh& plain, const ObjectAppearance& appearance, const PieceToTexture& where);

}  // namespace karst::detail
