#include "stream/piece_source.hpp"

namespace karst::detail {

PieceSource::PieceSource(const VolumeState& volume, ChunkPos position)
    : base_(volume.shared_base()), voxel_size_(volume.frame().voxel_size()), position_(position) {
    chunks_read().for_each(
        [&](ChunkPos at) { changed_[chunks_read().index(at)] = volume.chunk_at_hand(at); });
}

Mesh PieceSource::mesh(Grid& grid, Mesher& mesher, MeshMaterials materials) const {
    const VoxelBox box = voxels_read(ChunkBox::of(position_));
    const auto unchanged = std::ranges::count(changed_, ChunkRef{});
    if (unchanged == std::ssize(changed_) && base_->side(box) != Side::either) return {};
    grid.reset(box);
    if (unchanged > 0) base_->sample(grid.view());
    chunks_read().for_each([&](ChunkPos at) {
        const ChunkRef& chunk = changed_[chunks_read().index(at)];
        if (!chunk) return;
        grid.view().copy_from(at, *chunk);
        if (materials == MeshMaterials::weights) grid.copy_blend_from(at, *chunk);
    });
    return mesher.mesh(grid, voxel_size_, materials);
}

PieceId piece_id(VolumeId volume, ChunkPos position) {
    return {volume, 0, position.x, position.y, position.z};
}

Piece make_piece(const VolumeState& volume, ChunkPos position, Mesh mesh) {
    const Frame& frame = volume.frame();
    return {piece_id(volume.id(), position),
            {frame.to_world(centre_of(voxels_of(position).min)), frame.transform().rotation},
            (chunk_side + 1) * frame.voxel_size(),
            std::move(mesh)};
}

}  // namespace karst::detail
