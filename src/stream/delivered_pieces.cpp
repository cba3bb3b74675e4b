#include "stream/delivered_pieces.hpp"

#include <utility>

#include "mesh/mesher.hpp"
#include "volume/coarse_levels.hpp"

namespace karst::detail {
namespace {

/// The piece among `sorted` that is coarser than this one and holds it.
const PieceId* find_around(const PieceId& piece, const std::vector<PieceId>& sorted) {
    const VoxelPos corner = finer<VoxelSpace>(voxels_of(piece), piece.level).min;
    for (int level = piece.level + 1; level <= CoarseLevels::max_level; ++level) {
        const auto found = std::ranges::equal_range(sorted, piece_at(piece.volume, level, corner));
        if (!found.empty()) return &found.front();
    }
    return nullptr;
}

}  // namespace

void DeliveredPieces::add(const PieceId& id, const Mesh& mesh) {
    ids_.clear();
    Size& size = pieces_[id];
    const Size before = std::exchange(size, {std::ssize(mesh.indices) / 3, memory_of(mesh)});
    stats_.pieces = std::ssize(pieces_);
    stats_.triangles += size.triangles - before.triangles;
    stats_.bytes += size.bytes - before.bytes;
}

bool DeliveredPieces::remove(const PieceId& id) {
    const auto found = pieces_.find(id);
    if (found == pieces_.end()) return false;
    --stats_.pieces;
    stats_.triangles -= found->second.triangles;
    stats_.bytes -= found->second.bytes;
    pieces_.erase(found);
    ids_.clear();
    return true;
}

const std::vector<PieceId>& DeliveredPieces::ids() const {
    if (!ids_.empty()) return ids_;
    ids_.reserve(pieces_.size());
    for (const auto& piece : pieces_) ids_.push_back(piece.first);
    std::ranges::sort(ids_);
    return ids_;
}

std::vector<Replacement> pair_up(std::vector<PieceId> gone, std::vector<PieceId> come) {
    std::vector<Replacement> pairs;
    if (gone.empty() || come.empty()) return pairs;
    std::ranges::sort(gone);
    std::ranges::sort(come);
    for (const PieceId& piece : gone) {
        if (const PieceId* around = find_around(piece, come)) pairs.push_back({piece, *around});
    }
    for (const PieceId& piece : come) {
        if (const PieceId* around = find_around(piece, gone)) pairs.push_back({*around, piece});
    }
    return pairs;
}

}  // namespace karst::detail
