#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <karst/geometry.hpp>
#include <karst/ids.hpp>
#include <karst/material.hpp>
#include <karst/style.hpp>

namespace karst {

/// A submesh: a run of triangles with one material and one finish.
struct Section {
    MaterialId material;                             ///< An id in the volume's palette.
    std::uint32_t first_index = 0, index_count = 0;  ///< The run's range in the index array.
    std::uint16_t finish = 0;  ///< For an object: an index into Volume::finishes.
};

/// An indexed triangle mesh, in the conventions of MeshOutput. Copies share their arrays, which
/// stay valid on any thread while any copy exists.
struct Mesh {
    std::span<const Float3> positions;       ///< Local; Piece::transform takes them to the world.
    std::span<const Float3> normals;         ///< One per vertex, of unit length.
    std::span<const std::uint32_t> indices;  ///< Three per triangle.
    /// Set with MeshMaterials::sections, and for objects and collision.
    std::span<const Section> sections;
    /// With MeshMaterials::weights: the four materials to blend, heaviest first.
    std::array<MaterialId, 4> layers = {};
    /// Per vertex, the weights of `layers`; they sum to 255.
    std::span<const std::array<std::uint8_t, 4>> weights;
    std::span<const MaterialId> triangle_materials;  ///< Per triangle; only in collision meshes.
    std::span<const Float2> uvs;  ///< Per vertex; only in an object's visual meshes.
    std::span<const std::array<std::uint8_t, 4>> colours;  ///< Set with `uvs`: sRGB and opacity.
    std::shared_ptr<const void> memory;                    ///< Owns the arrays above.
};

/// Identifies a Piece. Keep one object of your engine for each.
struct PieceId {
    VolumeId volume;  ///< The volume that it is a part of.
    /// The LOD, and the piece's cell in that LOD's grid. Level 0 is full detail, and each further
    /// level has voxels twice as large.
    std::int32_t level = 0, x = 0, y = 0, z = 0;
    friend auto operator<=>(const PieceId&, const PieceId&) = default;
};

/// The mesh of one cube of a volume at one LOD, to draw or to collide with.
struct Piece {
    PieceId id;           ///< Stays the same when an edit changes the mesh.
    Transform transform;  ///< From the mesh's positions to the world.
    double size = 0;      ///< For culling: no coordinate of any position is further from 0.
    Mesh mesh;            ///< Has at least one triangle.
    /// The volume's materials. The first has id 1.
    std::shared_ptr<const std::vector<MaterialDef>> palette;
    std::uint32_t collision_layer = 1;  ///< VolumeDef::collision_layer.
};

/// A new transform for a piece whose volume has moved. The mesh is unchanged.
struct Move {
    PieceId id;           ///< A piece that an earlier batch, or this one, delivered.
    Transform transform;  ///< Replaces Piece::transform.
};

/// A pair of pieces to cross-fade at a change of LOD. One encloses the other, so the larger is in
/// several pairs.
struct Replacement {
    PieceId before, after;  ///< The piece that is removed, and the one that is added.
};

/// A rectangle of a patch's hole mask, which has a texel for each column of voxels. The first
/// column lies at the volume's lowest X, and the first row at its lowest Z.
struct Holes {
    VolumeId volume;                                 ///< The patch that the mask belongs to.
    int column = 0, row = 0, columns = 0, rows = 0;  ///< The rectangle's first texel, and its size.
    /// Row after row: 255 where the game must hide its own ground.
    std::vector<std::uint8_t> texels;
};

/// Changes to the set of pieces. Apply each batch whole between two frames, and batches in order:
/// then no frame has a crack.
struct MeshBatch {
    std::vector<PieceId> removed;           ///< Pieces to drop, before `pieces` is applied.
    std::vector<Piece> pieces;              ///< Each is new, or replaces the one with its id.
    std::vector<Replacement> replacements;  ///< Only needed for cross-fading LODs.
    std::vector<Holes> holes;  ///< Changed parts of patches' hole masks, which start as zeros.
    std::vector<Move> moves;   ///< To be applied last.
};

/// The whole surface of one volume as one mesh with shared vertices.
struct Surface {
    std::vector<WorldPos> positions;     ///< In the world, in metres with Y up.
    std::vector<Float3> normals;         ///< One per vertex, of unit length.
    std::vector<std::uint32_t> indices;  ///< Three per triangle.
    std::vector<Section> sections;       ///< The triangles, in runs by material.
};

}  // namespace karst
