#include "volume/base_cache.hpp"

namespace karst::detail {

ChunkRef BaseCache::chunk(ChunkPos position) {
    slots_.resize(side * side * side);
    Slot& slot = slots_[slot_of(position)];
    if (!slot.chunk || slot.position != position) {
        slot = {position, uniform_.share(base_->chunk(position))};
    }
    return slot.chunk;
}

ChunkRef BaseCache::find(ChunkPos position) const {
    if (slots_.empty()) return {};
    const Slot& slot = slots_[slot_of(position)];
    return slot.position == position ? slot.chunk : nullptr;
}

std::size_t BaseCache::slot_of(ChunkPos position) {
    constexpr int mask = side - 1;
    return ((position.z & mask) * side + (position.y & mask)) * side + (position.x & mask);
}

}  // namespace karst::detail
