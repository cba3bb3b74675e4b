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

/// A run of triangles of one material, and of one finish.
struct Section {
    MaterialId material;
    std::uint32_t first_index = 0, index_count = 0;
    std::uint16_t finish = 0;  ///< Of an object: an index into Volume::finishes.
};

/// Indexed triangles, in the conventions of MeshOutput. Copies share the same memory, which lives
/// as long as any of them, on any thread.
struct Mesh {
    std::span<const Float3> positions;  ///< In the space of the piece.
    std::span<const Float3> normals;    ///< Unit length.
    std::span<const std::uint32_t> indices;
    std::span<const Section> sections;      ///< With MeshMaterials::sections, and of an object.
    std::array<MaterialId, 4> layers = {};  ///< With MeshMaterials::weights; heaviest first.
    std::span<const std::array<std::uint8_t, 4>> weights;  ///< Of the layers; they sum to 255.
    std::span<const MaterialId> triangle_materials;        ///< Of collision.
    std::span<const Float2> uvs;                           ///< Of an object's visuals.
    std::span<const std::array<std::uint8_t, 4>> colours;  ///< With those: sRGB, and opacity.
    std::shared_ptr<const void> memory;
};

/// Names the mesh of one part of a volume at one level of detail. Level 0 is full detail, and
/// each further one has voxels twice as large.
struct PieceId {
    VolumeId volume;
    std::int32_t level = 0, x = 0, y = 0, z = 0;
    friend auto operator<=>(const PieceId&, const PieceId&) = default;
};

struct Piece {
    PieceId id;
    Transform transform;  ///< From the space of the piece to the world.
    double size = 0;      ///< No coordinate of any position is further from 0.
    Mesh mesh;            ///< Has at least one triangle.
    std::shared_ptr<const std::vector<MaterialDef>> palette;  ///< Its volume's. The first has id 1.
    std::uint32_t collision_layer = 1;                        ///< VolumeDef::collision_layer.
};

/// A piece on show whose volume has moved.
struct Move {
    PieceId id;
    Transform transform;
};

/// A piece that goes and one that comes, where the level of detail changes. One of them holds the
/// other, so the larger is in several pairs.
struct Replacement {
    PieceId before, after;
};

/// A rectangle of a patch's hole mask, which has a texel for each column of voxels. The first
/// column lies at the volume's lowest X, and the first row at its lowest Z.
struct Holes {
    VolumeId volume;
    int column = 0, row = 0, columns = 0, rows = 0;
    std::vector<std::uint8_t> texels;  ///< Row after row: 255 where the game's ground is left out.
};

/// Changes to the pieces on show. Apply a batch whole, between two frames, and batches in order:
/// then no frame has a hole.
struct MeshBatch {
    std::vector<PieceId> removed;
    std::vector<Piece> pieces;              ///< Each is new, or replaces the one with its id.
    std::vector<Replacement> replacements;  ///< For a host that cross-fades.
    std::vector<Holes> holes;               ///< What has changed in the masks, which start at 0.
    std::vector<Move> moves;                ///< To be applied last.
};

/// The whole surface of one volume as one closed mesh with shared vertices.
struct Surface {
    std::vector<WorldPos> positions;
    std::vector<Float3> normals;
    std::vector<std::uint32_t> indices;
    std::vector<Section> sections;
};

}  // namespace karst
