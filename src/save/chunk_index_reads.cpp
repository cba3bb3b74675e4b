// The part of ChunkIndex that fills nodes and pages from the storage, on any thread.

#include "core/bytes.hpp"
#include "core/checks.hpp"
#include "field/chunk_codec.hpp"
#include "save/chunk_index.hpp"

namespace karst::detail {

Result<> ChunkIndex::read(const ChunkBox& box, Depth depth, std::int64_t& reads_left) const {
    Result<> outcome;
    const auto may_read = [&] {
        if (--reads_left < 0) outcome = still_loading();
        return bool{outcome};
    };
    const auto enter = [&](Node& node, const Place& place) {
        return may_read() && bool{outcome = read_node(node, place)};
    };
    walk(*root_, top_, box, depth, enter, [&](const Slot& slot, ChunkPos position) {
        if (depth != Depth::chunks || !slot.page || slot.page->is_loaded) return true;
        if (!may_read()) return false;
        if (const auto chunk = read_page(*slot.page, position, true); !chunk)
            outcome = chunk.error();
        return bool{outcome};
    });
    return outcome;
}

Result<> ChunkIndex::read_node(Node& node, const Place& place) const {
    if (const std::shared_ptr<Node> dropped = node.dropped.lock()) {
        const std::lock_guard lock(stored_->mutex);
        if (node.is_loaded) return {};
        static_cast<Ways&>(node) = *dropped;
        note_loaded(*dropped, place);
        node.is_loaded = true;
        return {};
    }
    const Result<Blob> blob = source().read(key_of(place), nullptr);
    if (!blob) return blob.error();
    ByteReader in(blob->bytes);
    Result<Ways> ways = Ways{in.fixed()};
    for (int left = std::popcount(ways->mask); left > 0; --left)
        ways->slots.push_back(unloaded_slot(place.tier, place.tier == 0 ? in.natural() : 0));
    const bool is_damaged = blob->state != Blob::State::sound || !in.done();
    if (is_damaged && !node.is_loaded) ways = rebuild(place);
    if (!ways) return ways.error();

    const std::lock_guard lock(stored_->mutex);
    // If the storage has moved on, the world has filled it first.
    if (node.is_loaded) return {};
    if (stored_->is_closed) return closed();
    static_cast<Ways&>(node) = *std::move(ways);
    stored_->slots += std::ssize(node.slots);
    node.is_loaded = true;
    if (is_damaged) {
        source().report({SaveEvent::Kind::damaged, keys().volume(),
                         damaged_save("the index of volume " + in_quotes(keys().volume()) +
                                      " had to be made again from its chunks")
                             .message});
    }
    return {};
}

void ChunkIndex::note_loaded(const Node& node, const Place& place) const {
    stored_->slots += std::ssize(node.slots);
    for (std::uint64_t left = node.mask; left != 0; left &= left - 1) {
        const int way = std::countr_zero(left);
        const Slot& slot = node.slots[node.place_of(way)];
        if (slot.node && slot.node->is_loaded) note_loaded(*slot.node, place.child(way));
        if (!slot.page || !slot.page->is_loaded) continue;
        stored_->loaded.push_back(place.child(way).corner);
        stored_->has_loaded = true;
    }
}

Result<ChunkIndex::Ways> ChunkIndex::rebuild(const Place& place) const {
    Ways ways{.is_changed = true};
    for (std::uint64_t left = place.ways_into(extent()); left != 0; left &= left - 1) {
        const int way = std::countr_zero(left);
        const Place child = place.child(way);
        // A coarse chunk whose blob is missing is made again, so it is safe to claim one.
        if (place.tier == 0 && stored_->level > 0) {
            ways.add(way) = unloaded_slot(0, has_blob);
            continue;
        }
        // Not a chunk that is known, since that may be one that has yet to be stored.
        const Result<Blob> blob =
            place.tier == 0 ? read_chunk_blob(child.corner) : source().read(key_of(child), nullptr);
        if (!blob) return blob.error();
        if (blob->state == Blob::State::missing) continue;
        ways.add(way) = unloaded_slot(
            place.tier, blob->chunk ? hash_chunk(child.corner, *blob->chunk, *palette()) : 0);
    }
    return ways;
}

Result<Blob> ChunkIndex::read_chunk_blob(ChunkPos position) const {
    return source().read(keys().chunk_key(stored_->level, position), palette().get());
}

Result<ChunkRef> ChunkIndex::read_page(Page& page, ChunkPos position, bool keeps) const {
    const Blob* known = stored_->known ? stored_->known(position) : nullptr;
    Result<Blob> blob = known != nullptr ? Result<Blob>(*known) : read_chunk_blob(position);
    if (!blob) return blob.error();
    const std::lock_guard lock(stored_->mutex);
    if (page.is_loaded) return page.blob.chunk;
    if (stored_->is_closed) return closed();
    if (!keeps && blob->chunk) return blob->chunk;
    page.blob = *std::move(blob);
    page.used = source().clock();
    stored_->loaded.push_back(position);
    stored_->has_loaded = true;
    page.is_loaded = true;
    if (!page.blob.chunk && stored_->level == 0) {
        const std::string place = std::to_string(position.x) + ", " + std::to_string(position.y) +
                                  ", " + std::to_string(position.z);
        source().report(
            {SaveEvent::Kind::damaged, keys().volume(),
             damaged_save("chunk (" + place + ") of volume " + in_quotes(keys().volume()) +
                          " cannot be read, and shows without its edits")
                 .message});
    }
    return page.blob.chunk;
}

ChunkIndex::Slot ChunkIndex::unloaded_slot(int tier, Value value) const {
    if (tier > 0) return {.node = std::make_shared<Node>()};
    const bool is_stored = stored_->level == 0 || (value & has_blob) != 0;
    return {value, is_stored ? std::make_shared<Page>() : nullptr};
}

Error ChunkIndex::closed() const {
    return {ErrorCode::not_loaded, "the ground there is not in memory, and volume " +
                                       in_quotes(keys().volume()) + " has left the world"};
}

std::vector<ChunkPos> ChunkIndex::take_loaded() const {
    if (!stored_->has_loaded) return {};
    const std::lock_guard lock(stored_->mutex);
    stored_->has_loaded = false;
    return std::exchange(stored_->loaded, {});
}

void ChunkIndex::close() const {
    const std::lock_guard lock(stored_->mutex);
    stored_->is_closed = true;
}

void ChunkIndex::reopen() {
    const std::int64_t slots = stored_->slots;
    stored_.reset(new Stored{stored_->source, keys(), stored_->level, palette(), extent()});
    stored_->slots = slots;
    // Snapshots of the closed one read nothing, so they need nothing that this one drops.
    dropped_ = std::make_shared<Dropped>();
}

}  // namespace karst::detail
