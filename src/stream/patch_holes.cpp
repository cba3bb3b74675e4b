#include "stream/patch_holes.hpp"

#include "volume/voxel_difference.hpp"

namespace karst::detail {

void PatchHoles::set(const PieceId& piece, const PieceHoles& holes) {
    const Square square{piece.x, piece.z};
    if (piece.level > 0 || (holes.none() && !holes_.contains(square))) return;
    if (std::exchange(holes_[square][piece.y], holes) != holes) changed_.insert(square);
}

void PatchHoles::take(const VolumeState& volume, std::vector<Holes>& out) {
    for (const Square& square : std::exchange(changed_, {})) {
        PieceHoles all;
        for (const auto& [y, holes] : holes_.at(square)) all |= holes;
        if (all.none()) holes_.erase(square);
        const VoxelBox box =
            voxels_of(ChunkPos{square.first, chunk_of(volume.bounds().min).y, square.second});
        Holes& rectangle = out.emplace_back(holes_over(volume, box));
        for (std::size_t i = 0; i < all.size(); ++i) {
            const VoxelPos offset{static_cast<int>(i) % chunk_side, 0,
                                  static_cast<int>(i) / chunk_side};
            if (all[i]) texel_at(rectangle, volume, box.min + offset) = UINT8_MAX;
        }
    }
}

}  // namespace karst::detail
