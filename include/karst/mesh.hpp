#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <karst/geometry.hpp>
#include <karst/ids.hpp>
#include <karst/style.hpp>

namespace karst {

struct Float3 {
    float x = 0, y = 0, z = 0;
    friend bool operator==(const Float3&, const Float3&) = default;
};

/// A run of triangles of one material.
struct Section {
    MaterialId material;
    std::uint32_t first_index = 0, index_count = 0;
};

/// Indexed triangles, counter-clockwise seen from the air. Copies share the same memory, which
/// lives as long as any of them, on any thread.
struct Mesh {
    std::span<const Float3> positions;  ///< Metres, in the space of the piece.
    std::span<const Float3> normals;    ///< Unit length.
    std::span<const std::uint32_t> indices;
    std::span<const Section> sections;      ///< With MeshMaterials::sections.
    std::array<MaterialId, 4> layers = {};  ///< With MeshMaterials::weights; heaviest first.
    std::span<const std::array<std::uint8_t, 4>> weights;  ///< Of the layers; they sum to 255.
    std::shared_ptr<const void> memory;
};

/// Names the mesh of one part of a volume at one level of detail. Level 0 is full detail.
struct PieceId {
    VolumeId volume;
    std::int32_t level = 0, x = 0, y = 0, z = 0;
    friend auto operator<=>(const PieceId&, const PieceId&) = default;
};

struct Piece {
    PieceId id;
    Transform transform;  ///< From the space of the piece to the world.
    double size = 0;      ///< Metres. Each coordinate of each position is from 0 to this.
    Mesh mesh;            ///< Has at least one triangle.
};

/// Changes to the pieces on show. Apply a batch whole, between two frames, and batches in order:
/// then no frame has a hole.
struct MeshBatch {
    std::vector<PieceId> removed;
    std::vector<Piece> pieces;  ///< Each is new, or replaces the one with its id.
};

/// The whole surface of one volume as one closed mesh with shared vertices.
struct Surface {
    std::vector<WorldPos> positions;
    std::vector<Float3> normals;
    std::vector<std::uint32_t> indices;
    std::vector<Section> sections;
};

}  // namespace karst
