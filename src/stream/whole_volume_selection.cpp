#include "stream/whole_volume_selection.hpp"

namespace karst::detail {

void WholeVolumeSelection::mark(std::span<const ChangedRegion> touches) {
    for (const ChangedRegion& touch : touches) {
        pieces_reading(touch.box & volume().extent(), volume().def().style.style)
            .for_each([&](ChunkPos at) {
                const PieceId id{volume().id(), 0, at.x, at.y, at.z};
                if (touch.turned || shown().has(id) || is_out_) stale_.insert(id);
            });
    }
}

void WholeVolumeSelection::mark_all() {
    for_each_piece(volume(), volume().bounds(), [&](const PieceId& id) {
        stale_.insert(id);
        return true;
    });
}

bool WholeVolumeSelection::prepare(const Deadline& /*deadline*/) {
    const Pager::Watch watch(volume().chunks().pager());
    for (const PieceId& id : stale_)
        volume().chunks().fetch(
            chunks_of(PieceRequest{id}.shape(volume().def().style.style).grid_box()));
    return !watch.missed();
}

void WholeVolumeSelection::take(std::vector<PieceRequest>& orders,
                                std::vector<PieceId>& /*dropped*/) {
    is_out_ = !stale_.empty();
    for (const PieceId& id : std::exchange(stale_, {})) orders.push_back({id});
}

}  // namespace karst::detail
