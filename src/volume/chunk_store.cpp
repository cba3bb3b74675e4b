#include "volume/chunk_store.hpp"

#include <algorithm>
#include <utility>

#include "core/checks.hpp"
#include "field/chunk_codec.hpp"

namespace karst::detail {
namespace {

std::int64_t own_memory(const ChunkRef& chunk) {
    if (!chunk) return 0;
    return entry_bytes + (is_uniform(*chunk) ? 0 : memory_of(chunk));
}

}  // namespace

ChunkStore::ChunkStore(Pager& pager, VolumeKeys volume_keys, std::shared_ptr<const Palette> palette,
                       const ChunkBox& extent, const EditTotals& tally)
    : pager_(pager),
      volume_keys_(std::move(volume_keys)),
      palette_(std::move(palette)),
      extent_(extent),
      is_stored_(tally.has_index),
      index_(pager, volume_keys_, 0, extent, is_stored_,
             [this](ChunkPos at) { return salvage(at); }),
      size_(tally.chunks),
      sum_(tally.hash) {}

ChunkStore::ChunkStore(const ChunkStore& other)
    : ChunkStore(other.pager_, other.volume_keys_, other.palette_, other.extent_,
                 {other.is_stored_, other.size_, 0, other.sum_}) {
    index_.copy_from(other.index_);
    revision_ = other.revision_;
    unsaved_ = other.unsaved_;
    rebased_ = other.rebased_;
    entries_ = other.entries_;
    unhashed_ = other.unhashed_;
    bytes_ = other.bytes_;
}

const ChunkRef& ChunkStore::find(ChunkPos position) const {
    if (const auto found = entries_.find(position); found != entries_.end()) {
        found->second.used = pager_.clock();
        return found->second.chunk;
    }
    ChunkRef chunk = read(position);
    if (!chunk) return none_;
    Entry& entry = entries_[position];
    hold(entry, std::move(chunk));
    return entry.chunk;
}

ChunkRef ChunkStore::peek(ChunkPos position) const {
    const auto found = entries_.find(position);
    return found != entries_.end() ? found->second.chunk : read(position);
}

void ChunkStore::fetch(const ChunkBox& box) const {
    if (!is_stored_) return;
    for (const ChunkPos position : index_.positions_in(box)) find(position);
}

std::vector<ChunkPos> ChunkStore::positions() const {
    std::vector<ChunkPos> positions = index_.positions_in(extent_);
    std::ranges::sort(positions);
    return positions;
}

void ChunkStore::set(ChunkPos position, ChunkRef chunk, const VoxelBox& changed) {
    index(position, chunk ? std::optional(0) : std::nullopt);
    if (chunk) {
        unhashed_.insert(position);
    } else {
        unhashed_.erase(position);
    }
    Entry& entry = entries_[position];
    hold(entry, std::move(chunk));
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
    for (const ChunkPos position : std::exchange(unhashed_, {})) {
        index(position, hash_chunk(position, *entries_.at(position).chunk, *palette_));
    }
    return sum_;
}

ChunkStore::Snapshot ChunkStore::snapshot(std::size_t most) const {
    Snapshot snapshot{.revision = revision_};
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
    for (const auto& [level, position, hash] : notes) {
        if (level == 0 && is_current(position) && unhashed_.erase(position) > 0)
            index(position, hash);
    }
    const auto end = unsaved_.begin() + std::ssize(snapshot.items);
    const auto first_saved = std::stable_partition(unsaved_.begin(), end, std::not_fn(is_current));
    for (const ChunkPos position : std::ranges::subrange(first_saved, end)) {
        Entry& entry = entries_.at(position);
        entry = {entry.chunk, entry.used};
        if (!entry.chunk) entries_.erase(position);
    }
    unsaved_.erase(first_saved, end);
    rebased_.erase(rebased_.begin(), rebased_.upper_bound(snapshot.revision));
}

std::uint64_t ChunkStore::saved_revision() const {
    const std::uint64_t chunks =
        unsaved_.empty() ? revision_ : entries_.at(unsaved_.front()).first_revision - 1;
    return rebased_.empty() ? chunks : std::min(chunks, rebased_.begin()->first - 1);
}

void ChunkStore::add_writes(std::vector<Storage::Write>& writes,
                            std::vector<IndexNote>& notes) const {
    hash();
    for (const auto& [key, original] : damaged_) {
        writes.push_back({damaged_prefix + key, original});
        writes.push_back({key, std::nullopt});
    }
    for (const ChunkPos position : unsaved_) {
        std::string key = volume_keys_.chunk_key(0, position);
        const ChunkRef& chunk = entries_.at(position).chunk;
        if (!chunk) {
            writes.push_back({std::move(key), std::nullopt});
            continue;
        }
        ByteWriter out;
        write_chunk(out, *chunk, *palette_);
        writes.push_back(sealed(std::move(key), out.take()));
        notes.push_back({0, position, index_.find(position).value_or(0)});
    }
    index_.add_writes(writes);
}

void ChunkStore::list_spare(std::vector<EvictableChunk>& spare) const {
    for (const auto& [position, entry] : entries_) {
        if (entry.is_saved()) spare.push_back({0, position, entry.used});
    }
}

void ChunkStore::drop(ChunkPos position) {
    bytes_ -= own_memory(entries_.extract(position).mapped().chunk);
}

ChunkRef ChunkStore::read(ChunkPos position) const {
    if (!is_stored_ || !index_.find(position)) return {};
    const std::string key = volume_keys_.chunk_key(0, position);
    std::optional<Blob> blob = pager_.read(key, palette_);
    if (!blob || blob->chunk) return blob ? blob->chunk : nullptr;
    index(position, std::nullopt);
    damaged_[key] = std::move(blob->bytes);
    const std::string place = std::to_string(position.x) + ", " + std::to_string(position.y) +
                              ", " + std::to_string(position.z);
    pager_.report(
        {SaveEvent::Kind::damaged, volume_keys_.volume(),
         damaged_save("chunk (" + place + ") of volume " + in_quotes(volume_keys_.volume()) +
                      " cannot be read, and shows without its edits")
             .message});
    return {};
}

std::optional<ChunkIndex::Value> ChunkStore::salvage(ChunkPos position) const {
    const std::optional<Blob> blob = pager_.read(volume_keys_.chunk_key(0, position), palette_);
    if (!blob || blob->state == Blob::State::missing) return {};
    return blob->chunk ? hash_chunk(position, *blob->chunk, *palette_) : 0;
}

void ChunkStore::index(ChunkPos position, std::optional<std::uint64_t> hash) const {
    const std::optional<std::uint64_t> before = index_.set(position, hash);
    size_ += (hash ? 1 : 0) - (before ? 1 : 0);
    sum_ += hash.value_or(0) - before.value_or(0);
}

void ChunkStore::hold(Entry& entry, ChunkRef chunk) const {
    bytes_ += own_memory(chunk) - own_memory(entry.chunk);
    entry.chunk = uniform_.share(std::move(chunk));
    entry.used = pager_.clock();
}

}  // namespace karst::detail
