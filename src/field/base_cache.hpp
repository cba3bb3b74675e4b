#pragma once

#include <atomic>
#include <mutex>
#include <vector>

#include "field/base.hpp"

namespace karst::detail {

/// The chunks of a world's bases that were used last, so that edits and queries which stay in one
/// place sample it once. It is safe on any thread.
class BaseCache {
public:
    /// Stands for one base. One that changes gets another, so its old chunks are never found again.
    using Key = std::uint32_t;

    Key new_key() { return ++last_key_; }
    ChunkRef chunk(const Base& base, Key key, ChunkPos position);
    /// Null unless it is here already.
    ChunkRef find(Key key, ChunkPos position);

private:
    /// Any block of 16 × 8 × 16 chunks fits: 17 MB at most, however many volumes there are.
    static constexpr int width = 16, height = 8;

    struct Slot {
        void lock();
        void unlock() { is_locked.clear(std::memory_order_release); }

        std::atomic_flag is_locked;
        Key key = 0;
        ChunkPos position;
        ChunkRef chunk;
    };

    Slot& slot_of(Key key, ChunkPos position);

    std::atomic<Key> last_key_ = 0;
    std::vector<Slot> slots_ = std::vector<Slot>(std::size_t{width} * height * width);
};

}  // namespace karst::detail
