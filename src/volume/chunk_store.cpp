#include "volume/chunk_store.hpp"

#include <algorithm>
#include <utility>

#include "field/chunk_codec.hpp"

namespace karst::detail {
namespace {

std::int64_t own_memory(const ChunkRef& chunk) {
    if (!chunk) return 0;
    return entry_bytes + (is_uniform(*chunk) ? 0 : memory_of(chunk));
}

}  // namespace

ChunkStore::ChunkStore(const ChunkStore& other, ChunkIndex& index)
    : pager_(other.pager_),
      index_(index),
      is_stored_(other.is_stored_),
      revision_(other.revision_),
      unsaved_(other.unsaved_),
      rebased_(other.rebased_),
      entries_(other.entries_),
      damaged_(other.damaged_),
      size_(other.size_),
      bytes_(other.bytes_),
      sum_(other.sum_) {}

std::int64_t ChunkStore::size() const {
    settle();
    return size_;
}

std::int64_t ChunkStore::bytes() const {
    settle();
    return bytes_;
}

Result<std::vector<ChunkPos>> ChunkStore::positions() const {
    settle();
    Result<std::vector<ChunkPos>> positions = index_.positions_in(index_.extent());
    if (positions) std::ranges::sort(*positions);
    return positions;
}

void ChunkStore::settle() const {
    for (const ChunkPos position : index_.take_loaded()) {
        const ChunkIndex::Page* page = index_.page(position);
        if (page == nullptr) continue;
        const Blob& blob = page->blob;
        if (blob.chunk) {
            hold(entries_[position], blob.chunk);
            continue;
        }
        damaged_[position] = blob.bytes;
        count(index_.set(position, std::nullopt), std::nullopt);
    }
}

void ChunkStore::set(ChunkPos position, ChunkRef chunk, const VoxelBox& changed) {
    settle();
    Entry& entry = entries_[position];
    hold(entry, share_if_uniform(std::move(chunk)));
    if (entry.chunk) {
        count(index_.set(position, 0, entry.chunk), 0);
    } else {
        count(index_.set(position, std::nullopt), std::nullopt);
    }
    entry.is_hashed = !entry.chunk;
    entry.changed = entry.changed | changed;
    entry.last_revision = ++revision_;
    if (!entry.is_saved()) return;
    entry.first_revision = revision_;
    unsaved_.push_back(position);
}

void ChunkStore::note_rebased(const VoxelBox& box) {
    if (is_stored_ || revision_ > 0) rebased_[++revision_] = box;
}

std::uint64_t ChunkStore::hash() const {
    settle();
    if (std::exchange(hashed_revision_, revision_) == revision_) return sum_;
    for (const ChunkPos position : unsaved_) {
        Entry& entry = entries_.at(position);
        if (!entry.is_hashed)
            set_hash(position, entry, hash_chunk(position, *entry.chunk, *index_.palette()));
    }
    return sum_;
}

ChunkStore::Snapshot ChunkStore::snapshot(std::size_t most) const {
    settle();
    Snapshot snapshot{.revision = revision_, .is_complete = most >= unsaved_.size()};
    snapshot.items.reserve(std::min(most, unsaved_.size()));
    for (std::size_t i = 0; i < std::min(most, unsaved_.size()); ++i) {
        const Entry& entry = entries_.at(unsaved_[i]);
        snapshot.items.push_back({unsaved_[i], entry.chunk, entry.changed});
    }
    for (const auto& [revision, box] : rebased_) snapshot.rebased.push_back(box);
    return snapshot;
}

void ChunkStore::saved(const Snapshot& snapshot, std::span<const IndexNote> notes) {
    is_stored_ = is_stored_ || !snapshot.items.empty();
    const auto is_current = [&](ChunkPos at) {
        return entries_.at(at).last_revision <= snapshot.revision;
    };
    if (snapshot.is_complete) complete_revision_ = snapshot.revision;
    for (const IndexNote& note : notes) {
        if (note.level == 0 && is_current(note.position))
            set_hash(note.position, entries_.at(note.position), note.value);
    }
    const auto end = unsaved_.begin() + std::ssize(snapshot.items);
    const auto first_saved = std::stable_partition(unsaved_.begin(), end, std::not_fn(is_current));
    for (const ChunkPos position : std::ranges::subrange(first_saved, end)) {
        Entry& entry = entries_.at(position);
        entry = {entry.chunk};
        if (!entry.chunk) entries_.erase(position);
    }
    unsaved_.erase(first_saved, end);
    rebased_.erase(rebased_.begin(), rebased_.upper_bound(snapshot.revision));
}

std::uint64_t ChunkStore::saved_revision() const {
    const std::uint64_t chunks =
        unsaved_.empty() ? revision_ : entries_.at(unsaved_.front()).first_revision - 1;
    // A chunk that is dug during every save stays unsaved since its first change.
    return std::max(complete_revision_,
                    rebased_.empty() ? chunks : std::min(chunks, rebased_.begin()->first - 1));
}

void ChunkStore::add_writes(std::vector<Storage::Write>& writes, std::vector<IndexNote>& notes) {
    hash();
    for (const auto& [position, original] : std::exchange(damaged_, {})) {
        const std::string key = index_.keys().chunk_key(0, position);
        writes.push_back({damaged_prefix + key, original});
        writes.push_back({key, std::nullopt});
    }
    for (const ChunkPos position : unsaved_) {
        std::string key = index_.keys().chunk_key(0, position);
        const ChunkRef& chunk = entries_.at(position).chunk;
        if (!chunk) {
            writes.push_back({std::move(key), std::nullopt});
            continue;
        }
        keep_encoding(chunk, *index_.palette());
        ByteWriter out;
        write_chunk(out, *chunk, *index_.palette());
        writes.push_back(sealed(std::move(key), out.take()));
        notes.push_back({0, position, *index_.value(position)});
    }
    unsaved_.clear();
}

void ChunkStore::list_spare(double share, std::vector<EvictableChunk>& spare) const {
    settle();
    visit_share(entries_, share, listed_bucket_, [&](ChunkPos position, const Entry& entry) {
        if (entry.is_saved()) spare.push_back({0, position, index_.page(position)->used});
    });
}

void ChunkStore::drop(ChunkPos position) {
    bytes_ -= own_memory(entries_.extract(position).mapped().chunk);
    index_.unload(position);
}

void ChunkStore::drop_nodes(std::int64_t recent, std::vector<ChunkPos> kept) {
    settle();
    for (const ChunkPos position : unsaved_) {
        if (!entries_.at(position).chunk) kept.push_back(position);
    }
    for (const auto& damaged : damaged_) kept.push_back(damaged.first);
    index_.drop_nodes(recent, kept);
}

void ChunkStore::count(std::optional<std::uint64_t> before,
                       std::optional<std::uint64_t> after) const {
    size_ += (after ? 1 : 0) - (before ? 1 : 0);
    sum_ += after.value_or(0) - before.value_or(0);
}

void ChunkStore::set_hash(ChunkPos position, Entry& entry, std::uint64_t hash) const {
    if (!std::exchange(entry.is_hashed, true)) count(index_.set(position, hash), hash);
}

void ChunkStore::hold(Entry& entry, ChunkRef chunk) const {
    bytes_ += own_memory(chunk) - own_memory(entry.chunk);
    entry.chunk = std::move(chunk);
}

}  // namespace karst::detail
