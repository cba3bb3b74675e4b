#include "persist/chunk_writer.hpp"

namespace karst::detail {
namespace {

constexpr int most_in_group = 32;
// A region ends after the group that passes either.
constexpr int most_in_region = 2048;
constexpr std::int64_t most_decoded_bytes = 4 << 20;

/// In Morton order: by the axis whose coordinates differ in the highest bit.
bool is_later_in_space(ChunkPos a, ChunkPos b) {
    const auto width = [&](int axis) {
        return std::bit_width(static_cast<std::uint32_t>(a[axis] ^ b[axis]));
    };
    const int axis = std::ranges::max({0, 2, 1}, {}, width);
    return a[axis] > b[axis];
}

}  // namespace

Result<std::optional<Bytes>> StagedStorage::get(std::string_view key) {
    const auto found = writes_.find(key);
    if (found == writes_.end()) return storage_.get(key);
    return found->second;
}

Result<> StagedStorage::commit(std::span<const Write> writes, std::span<const Lease> /*leases*/) {
    for (const Write& write : writes) writes_[write.key] = write.value;
    return {};
}

void StagedStorage::move_writes_to(std::vector<Write>& writes) {
    while (!writes_.empty()) {
        const auto write = writes_.extract(writes_.begin());
        writes.push_back({std::move(write.key()), std::move(write.mapped())});
    }
}

ChunkWriter::Region::Region(Pager& pager, const SaveBatch::Volume& volume, const EditTotals& totals)
    : index(pager, volume.state->edits().keys(), 0, volume.state->edits().palette(),
            volume.state->edits().extent(), totals.has_index),
      chunks(pager, index, totals),
      levels(volume.base, chunks) {}

ChunkWriter::ChunkWriter(Pager& pager, const SaveBatch::Volume& volume, EditTotals totals,
                         bool follows_failure, std::vector<IndexNote>& notes)
    : pager_(pager),
      volume_(volume),
      totals_(std::move(totals)),
      follows_failure_(follows_failure),
      notes_(notes),
      is_done_(totals_.has_index ? !volume.has_voxels() : volume.chunks.items.empty()) {
    for (const Item& item : volume.chunks.items) left_.push_back(&item);
    std::ranges::sort(left_, is_later_in_space, &Item::position);
}

Result<> ChunkWriter::step() {
    Region& region = region_ ? *region_ : begin_region();
    if (region.is_complete)
        return region.levels.has_writes() ? add_coarse_write(region) : end_region(region);
    if (!left_.empty() && region.items_in_group < most_in_group) return add_item(region);
    return region.levels.has_changes() ? region.levels.make_next_change() : end_group(region);
}

ChunkWriter::Region& ChunkWriter::begin_region() {
    Region& region = region_.emplace(pager_, volume_, totals_);
    for (int level = 0; level <= region.levels.coarsest(); ++level) {
        ChunkIndex& index = level == 0 ? region.index : region.levels.stored(level);
        index.set_known([this, level](ChunkPos at) { return known({level, at}); });
    }
    return region;
}

// A neighbour that has changed too comes as it will be, which only does some of its work early.
const Blob* ChunkWriter::known(LevelPos at) {
    const Blob* blob = nullptr;
    const auto index = volume_.chunks.loaded.find(at.level);
    if (const auto own = rewritten_.find(at); own != rewritten_.end()) {
        if (const std::optional<Blob>& noted = notes_[own->second].blob) blob = &*noted;
    } else if (index != volume_.chunks.loaded.end() && (at.level == 0 || !follows_failure_)) {
        if (const ChunkIndex::Page* page = index->second.page(at.position)) blob = &page->blob;
    }
    if (blob == nullptr || !blob->chunk) return nullptr;
    region_->item_bytes += memory_of(blob->chunk);
    return blob;
}

Result<> ChunkWriter::add_coarse_write(Region& region) {
    const std::size_t first = notes_.size();
    if (auto added = region.levels.add_next_write(region.writes, notes_); !added) return added;
    IndexNote& note = notes_[first];
    if (note.is_rewritten) rewritten_[{note.level, note.position}] = first;
    note.is_rewritten = note.is_rewritten || follows_failure_;
    // Only for a world that uses its coarse levels, and never much more than the batch holds.
    const bool is_wanted = volume_.chunks.loaded.contains(note.level) &&
                           blobs_noted_ < volume_.chunks.items.size() + most_in_group;
    if (!is_wanted) note.blob.reset();
    if (note.blob) ++blobs_noted_;
    return {};
}

Result<> ChunkWriter::add_item(Region& region) {
    const auto& [position, chunk, changed] = *left_.back();
    left_.pop_back();
    const std::int64_t bytes = region.chunks.bytes() - region.item_bytes;
    // If the one before is damaged, this finds that out and keeps its bytes.
    if (auto loaded = region.index.load(ChunkBox::of(position)); !loaded) return loaded;
    region.chunks.set(position, chunk, changed);
    region.chunks.add_writes(region.writes, notes_);
    region.levels.add_change(changed);
    if (chunk) add_materials(totals_, *chunk, *region.index.palette());
    region.item_bytes = region.chunks.bytes() - bytes;
    ++region.items;
    ++region.items_in_group;
    return {};
}

Result<> ChunkWriter::end_group(Region& region) {
    region.items_in_group = 0;
    const std::int64_t decoded = region.chunks.bytes() - region.item_bytes + region.levels.bytes();
    if (!left_.empty() && region.items < most_in_region && decoded < most_decoded_bytes) return {};
    // A new base matters to the coarse chunks that there are, so it comes after all that adds any.
    if (left_.empty()) {
        for (const VoxelBox& box : volume_.chunks.rebased) {
            region.chunks.note_rebased(box);
            region.levels.mark_rebased(box);
        }
    }
    region.is_complete = true;
    return region.levels.begin_writes();
}

Result<> ChunkWriter::end_region(Region& region) {
    region.chunks.add_writes(region.writes, notes_);
    region.index.add_writes(region.writes);
    totals_.has_index = true;
    totals_.chunks = region.chunks.size();
    totals_.hash = region.chunks.hash();
    is_done_ = left_.empty();
    if (is_done_ && totals_.chunks == 0) totals_.materials.clear();
    Result<> staged = pager_.storage().commit(region.writes, {});
    region_.reset();
    return staged;
}

}  // namespace karst::detail
