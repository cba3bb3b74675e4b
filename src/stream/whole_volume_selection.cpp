#include "stream/whole_volume_selection.hpp"

namespace karst::detail {

void WholeVolumeSelection::mark(std::span<const ChangedRegion> touches) {
    for (const ChangedRegion& touch : touches) {
        if (touch.level > 0 || (is_all_stale_ && touch.spread > 0)) continue;
        const ChunkBox turned = pieces_reading(touch.turned, volume().style().style);
        const VoxelBox box = touch.box & volume().extent();
        pieces_reading(box.empty() ? box : box.grown(visual_margin(volume())),
                       volume().style().style)
            .for_each([&](ChunkPos at) {
                const PieceId id{volume().id(), 0, at.x, at.y, at.z};
                if (turned.contains(at) || shown().has(id) || is_out_) stale_.insert(id);
            });
    }
}

Result<> WholeVolumeSelection::prepare(const Deadline& /*deadline*/) {
    if (is_all_stale_) {
        if (auto loaded = volume().load_index(volume().extent()); !loaded) return loaded;
        for_each_piece(volume(), volume().bounds(), [&](const PieceId& id) {
            stale_.insert(id);
            return true;
        });
        is_all_stale_ = false;
    }
    return pin(stale_);
}

std::vector<PieceRequest> WholeVolumeSelection::orders() const {
    std::vector<PieceRequest> orders;
    orders.reserve(stale_.size());
    for (const PieceId& id : stale_) orders.push_back({id});
    return orders;
}

void WholeVolumeSelection::take(std::vector<PieceId>& /*dropped*/) {
    is_out_ = !std::exchange(stale_, {}).empty();
}

}  // namespace karst::detail
