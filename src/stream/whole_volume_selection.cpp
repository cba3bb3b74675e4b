#include "stream/whole_volume_selection.hpp"

namespace karst::detail {

void WholeVolumeSelection::mark(std::span<const ChangedRegion> touches) {
    for (const ChangedRegion& touch : touches) {
        const ChunkBox turned = pieces_reading(touch.turned, volume().style().style);
        pieces_reading(touch.box & volume().extent(), volume().def().style.style)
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

void WholeVolumeSelection::take(std::vector<PieceRequest>& orders,
                                std::vector<PieceId>& /*dropped*/) {
    is_out_ = !stale_.empty();
    for (const PieceId& id : std::exchange(stale_, {})) orders.push_back({id});
}

}  // namespace karst::detail
