#include "persist/migration.hpp"

#include <ranges>

#include "persist/batch_writer.hpp"
#include "persist/spline_transfer.hpp"
#include "persist/stored_volume.hpp"
#include "persist/unsaved_changes.hpp"
#include "volume/foliage_checks.hpp"
#include "volume/retile.hpp"
#include "volume/unedited_field.hpp"

namespace karst::detail {
namespace {

constexpr std::size_t max_chunks = std::size_t{1} << 24;
/// Bounds the memory, whatever the size of the save.
constexpr std::size_t chunks_in_commit = 2048;

/// The new chunks that a change reaches, each with the box of it that the change does.
Result<std::map<ChunkPos, VoxelBox>> boxes_to_make(const VolumeState& from,
                                                   const VolumeEdits& start, const Field& was,
                                                   const EditTransfer& overlay) {
    Result<std::vector<ChunkPos>> edited = from.chunks().positions();
    if (!edited) return edited.error();
    for (const auto& sculpted : start.chunks) {
        if (!from.edits().value(sculpted.first)) edited->push_back(sculpted.first);
    }
    std::map<ChunkPos, VoxelBox> boxes;
    std::int64_t outside = 0;
    for (const ChunkPos old : *edited) {
        const Result<ChunkRef> now = from.edits().peek(old);
        if (!now) return now.error();
        const ChunkBits changed =
            ChangedChunk{old, was.chunk(old), *now ? *now : from.base_chunk(old)}.differences();
        if (!changed.any()) continue;
        const VoxelBox reach = overlay.reach_of(changed.box_in(old));
        if (static_cast<double>(boxes.size()) + chunks_of(reach).count() > max_chunks) {
            return Error{ErrorCode::too_large, "its edits would take more than " +
                                                   std::to_string(max_chunks) + " chunks"};
        }
        outside += reach.empty() ? 1 : 0;
        chunks_of(reach).for_each(
            [&](ChunkPos at) { boxes[at] = boxes[at] | (reach & voxels_of(at)); });
    }
    if (outside > 0) {
        from.chunks().pager().report({SaveEvent::Kind::layout_changed, from.def().name,
                                      std::to_string(outside) + " edited chunks of volume " +
                                          in_quotes(from.def().name) +
                                          " lie outside its new size, and are not carried over"});
    }
    return boxes;
}

// A scattered plant is named by its chunk, so with other voxels there is no such plant to remove.
void carry_plants(const VolumeState& from, const VolumeEdits& start, const EditTransfer& overlay,
                  VolumeState& to, UnsavedChanges& unsaved) {
    std::map<PlantId, Listing> changes = from.plants().all();
    for (const auto& sculpted : start.plants) {
        if (changes.erase(sculpted.first) == 0) changes[sculpted.first] = Unlisted{};
    }
    for (auto [old, listing] : changes) {
        ChunkPos chunk = chunk_of(old);
        if (auto* root = std::get_if<PlantPlacement>(&listing)) {
            const bool was_bare = from.base().is_bare(root->point);
            root->point = overlay.carry(root->point);
            if (!was_bare && to.base().is_bare(root->point)) continue;
            if (distance_to(to.extent().grown(-1), root->point) > 0) continue;
            chunk = chunk_of(voxel_at(root->point));
        } else if (overlay.scale() != 1 || !to.edits().extent().contains(chunk)) {
            continue;
        }
        const FoliageId type = find_foliage(to.def(), from.def().foliage[old.type.value - 1U].name);
        if (!type) continue;
        const PlantId id{to.id(), type, chunk.x, chunk.y, chunk.z, old.number};
        to.list_plant(id, listing);
        unsaved.note_plant(id);
    }
}

Result<> flush(UnsavedChanges& unsaved, Leases& leases) {
    const Result<int> format = read_format(leases.storage());
    if (!format) return format.error();
    SaveBatch batch;
    batch.volumes.push_back(unsaved.snapshot(0, SIZE_MAX));
    batch.leases.insert(unsaved.volume().def().name);
    batch.has_format = *format == 0;
    // The head is written when all is there.
    SaveBatch::Volume& edits = batch.volumes[0];
    edits.lacks_definition = edits.lacks_standing = false;
    const SaveOutcome receipt = write_batch({leases}, batch);
    if (receipt.outcome) unsaved.saved(edits, receipt.notes[0]);
    return receipt.outcome;
}

Result<> retile(VolumeState& volume, const SavedVolumeState& standing) {
    const Result<SharedTiles> tiles = tiles_in_play(volume, standing);
    if (!tiles || !*tiles) return tiles ? Result<>{} : tiles.error();
    const Result<ChunkChanges> changes = refit_edits(volume, **tiles);
    if (!changes) return changes.error();
    volume.set_tiles(*tiles);
    volume.take(*changes);
    return {};
}

Result<> carry_over(VolumeState& from, const VolumeEdits& start, const SharedVolume& to,
                    Leases& leases) {
    const UneditedField was(from, start.chunks);
    const EditTransfer overlay(from, was, *to, to->base());
    const auto boxes = boxes_to_make(from, start, was, overlay);
    if (!boxes) return boxes.error();
    SplineTransfer transfer(from, was, *to, overlay, *boxes);
    UnsavedChanges unsaved(to, {}, {}, false);
    std::size_t made = 0;
    for (const ChunkPos at : std::views::keys(*boxes)) {
        const Result<ChunkRef> before = to->chunk(at);
        if (!before) return before.error();
        const Result<ChunkRef> after = transfer.chunk(at, *before);
        if (!after) return after.error();
        const ChangedChunk change{at, *before, *after, voxels_of(at)};
        if (const ChunkBits changed = change.differences(); changed.any()) {
            to->take({{at, change.before, change.after, changed.box_in(at)}});
        }
        if (++made % chunks_in_commit != 0) continue;
        if (auto flushed = flush(unsaved, leases); !flushed) return flushed;
        for (VolumeState* volume : {&from, to.get()}) {
            for (const EvictableChunk& chunk : volume->evictable_chunks(1)) volume->evict(chunk);
            volume->evict_index(INT64_MAX);
        }
    }
    carry_plants(from, start, overlay, *to, unsaved);
    return flush(unsaved, leases);
}

}  // namespace

Result<std::uint32_t> migrate(VolumeState& from, const VolumeEdits& start,
                              const CheckedVolumeDef& to, const SavedVolumeState& standing,
                              Leases& leases, std::uint32_t first_slot) {
    const Result<VolumeKeys> free = free_keys(leases.storage(), to.def.name, first_slot);
    if (!free) return free.error();
    const Result<SharedVolume> fresh = begin_volume({1}, to, from.chunks().pager(), free->slot());
    if (!fresh) return fresh.error();
    if (auto retiled = retile(**fresh, standing); !retiled) return retiled.error();
    const VolumeKeys& volume_keys = (*fresh)->edits().keys();
    const Result<> carried = carry_over(from, start, *fresh, leases);
    if (carried) return volume_keys.slot();
    // No head leads to what was written, so this only frees the space.
    std::vector<Storage::Write> erasures;
    if (add_erasures(leases.storage(), volume_keys.prefix(), erasures) && !erasures.empty()) {
        static_cast<void>(leases.storage().commit(erasures, leases.all()));
    }
    return carried.error();
}

}  // namespace karst::detail
