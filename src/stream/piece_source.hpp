#pragma once

#include <array>
#include <memory>

#include <karst/mesh.hpp>

#include "mesh/mesher.hpp"
#include "volume/volume_state.hpp"

// A piece at full detail has the position of a chunk. It is meshed from that chunk and the first
// two layers of the next along each axis, so it reads 8 chunks where a centred one would read 27.
namespace karst::detail {

inline constexpr int piece_overlap = 2;

/// The voxels that the pieces are meshed from.
constexpr VoxelBox voxels_read(const ChunkBox& pieces) {
    return {voxels_of(pieces).min, voxels_of(pieces).max + piece_overlap};
}
/// The pieces that read any of the voxels.
constexpr ChunkBox pieces_reading(const VoxelBox& voxels) {
    return chunks_of({voxels.min - piece_overlap, voxels.max});
}

/// Whether any of the pieces may have triangles.
inline bool may_have_surface(const VolumeState& volume, const ChunkBox& pieces) {
    return volume.side(voxels_read(pieces)) == Side::either;
}

/// A snapshot of all that one piece is made from, for any thread.
class PieceSource {
public:
    PieceSource(const VolumeState& volume, ChunkPos position);

    ChunkPos position() const { return position_; }
    Mesh mesh(Grid& grid, Mesher& mesher, MeshMaterials materials) const;

private:
    ChunkBox chunks_read() const { return {position_, position_ + 2}; }

    std::shared_ptr<const Base> base_;
    double voxel_size_;
    ChunkPos position_;
    std::array<ChunkRef, 8> changed_;
};

PieceId piece_id(VolumeId volume, ChunkPos position);
Piece make_piece(const VolumeState& volume, ChunkPos position, Mesh mesh);

}  // namespace karst::detail
