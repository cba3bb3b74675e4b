#include "field/base_cache.hpp"

#include <mutex>
#include <thread>

namespace karst::detail {

// It is held for the copy of one pointer, which is far shorter than a mutex's sleep.
void BaseCache::Slot::lock() {
    while (is_locked.test_and_set(std::memory_order_acquire)) std::this_thread::yield();
}

ChunkRef BaseCache::chunk(const Base& base, Key key, ChunkPos position) {
    if (ChunkRef found = find(key, position)) return found;
    ChunkRef sampled = share_if_uniform(base.chunk(position));
    ChunkRef displaced = sampled;
    Slot& slot = slot_of(key, position);
    const std::lock_guard lock(slot);
    slot.key = key;
    slot.position = position;
    slot.chunk.swap(displaced);
    return sampled;
}

ChunkRef BaseCache::find(Key key, ChunkPos position) {
    Slot& slot = slot_of(key, position);
    const std::lock_guard lock(slot);
    return slot.key == key && slot.position == position ? slot.chunk : nullptr;
}

// Small volumes all lie around chunk 0, so each key starts at a place of its own.
BaseCache::Slot& BaseCache::slot_of(Key key, ChunkPos position) {
    const std::size_t place =
        ((position.z & (width - 1)) * height + (position.y & (height - 1))) * width +
        (position.x & (width - 1));
    return slots_[(place + (key * 0x9E3779B9U >> 16)) % (std::size_t{width} * height * width)];
}

}  // namespace karst::detail
