// import_kept: lays kept changes over what another world has made of the same volumes.

#include <karst/saves.hpp>

#include "core/hash.hpp"
#include "field/channels.hpp"
#include "field/chunk_codec.hpp"
#include "persist/batch_codec.hpp"
#include "persist/game_data.hpp"
#include "persist/kept_changes.hpp"
#include "persist/stored_volume.hpp"
#include "volume/foliage_checks.hpp"

namespace karst {
namespace detail {
namespace {

/// Where both have dug, both holes stay. Elsewhere a kept voxel that differs from the base wins.
ChunkRef merged(const ChunkStore::Snapshot::Item& kept, const ChunkRef& base,
                const ChunkRef& present) {
    const auto chunk = std::make_shared<Chunk>(*present);
    const VoxelPos first = voxels_of(kept.position).min;
    ChangedChunk{kept.position, base, kept.chunk}.differences().for_each([&](std::size_t i) {
        const Steps own = kept.chunk->distance[i];
        const bool is_dug_deeper = own >= base->distance[i] && present->distance[i] > own;
        if (kept.changed.contains(first + offset_in_chunk(i)) && !is_dug_deeper)
            copy_voxel(*kept.chunk, i, *chunk);
    });
    drop_unused_channels(*chunk);
    return chunk;
}

Bytes tiles_of(const SavedVolumeState& standing) { return encode({.tiles = standing.tiles}); }
Bytes place_of(const SavedVolumeState& standing) {
    return encode(
        {.moved_to = standing.moved_to, .pose = standing.pose, .is_held = standing.is_held});
}

Result<> merge_standing(const SaveBatch::Volume& kept, SavedVolumeState& standing) {
    const SavedVolumeState before = kept.found.value_or(SavedVolumeState{});
    if (place_of(kept.standing) != place_of(before)) {
        standing.moved_to = kept.standing.moved_to;
        standing.pose = kept.standing.pose;
        standing.flight = kept.standing.flight;
        standing.is_released = kept.standing.is_released;
        standing.is_held = kept.standing.is_held;
    }
    if (tiles_of(kept.standing) == tiles_of(before)) return {};
    if (tiles_of(standing) != tiles_of(before) && tiles_of(standing) != tiles_of(kept.standing))
        return Error{ErrorCode::incompatible, "both worlds have changed its tiles"};
    standing.tiles = kept.standing.tiles;
    standing.last_tile = std::max(standing.last_tile, kept.standing.last_tile);
    return {};
}

Result<> merge_volume(SaveBatch::Volume& kept, VolumeHeader head, Pager& pager,
                      const Generators& generators) {
    if (const auto how =
            difference_of(kept.definition->volumes[0].ground, head.definition.volumes[0].ground))
        return Error{ErrorCode::incompatible, *how};
    if (auto done = merge_standing(kept, head.standing); !done) return done;
    const Result<SharedVolume> opened = open_volume(head, pager, &generators);
    if (!opened) return opened.error();
    VolumeState& present = **opened;

    std::vector<ChunkStore::Snapshot::Item> items;
    for (ChunkStore::Snapshot::Item item : kept.chunks.items) {
        if (item.chunk) {
            // The two palettes may differ in their order.
            ByteWriter out;
            write_chunk(out, *item.chunk, kept.state->palette());
            ByteReader in(out.bytes());
            const Result<ChunkRef> chunk = read_chunk(in, present.palette());
            if (!chunk) return chunk.error();
            item.chunk = *chunk;
            const ChunkRef base = present.base_chunk(item.position);
            const Result<ChunkRef> theirs = present.chunk(item.position);
            if (!theirs) return theirs.error();
            item.chunk = merged(item, base, *theirs);
            if (*item.chunk == *base) item.chunk = nullptr;
        } else if (kept.chunks.rebased.empty()) {
            continue;
        }
        items.push_back(std::move(item));
    }
    std::vector<std::pair<PlantId, Listing>> plants;
    for (auto [id, listing] : kept.plants) {
        id.type = find_foliage(present.def(), kept.state->def().foliage[id.type.value - 1U].name);
        if (!id.type) continue;
        // Both worlds number their planted ones from the same start.
        if (std::holds_alternative<PlantPlacement>(listing))
            id.number = present.plants().next_number();
        present.list_plant(id, listing);
        plants.emplace_back(id, listing);
    }
    kept = {.state = *opened,
            .base = present.shared_base(),
            .standing = head.standing,
            .lacks_standing = true,
            .chunks = {std::move(items), std::move(kept.chunks.rebased)},
            .plants = std::move(plants),
            .plant_count = std::ssize(present.plants().all())};
    return {};
}

/// Makes it what must be written to the save as that is now. False if that is nothing.
Result<bool> fit_volume(SaveBatch::Volume& kept, Pager& pager, const Generators& generators) {
    const auto stored = read_head(pager.storage(), kept.name());
    if (!stored) return stored.error();
    const bool is_there = *stored && !(*stored)->standing.is_removed();
    // A fragment that has ended goes; a volume that another world has worked on never does.
    if (kept.standing.is_removed()) return is_there && !kept.standing.parent.empty();
    if (is_there) {
        const std::string subject = "volume " + in_quotes(kept.name());
        if (auto done = merge_volume(kept, **stored, pager, generators); !done)
            return within(subject, done.error());
    } else if (!kept.is_new) {
        kept.is_new = true;
        kept.plant_count = std::ranges::count_if(kept.plants, [](const auto& it) {
            return !std::holds_alternative<Unlisted>(it.second);
        });
    }
    kept.standing.run = scramble(kept.standing.run) | 1;
    return true;
}

/// Keeps the values that the import replaces, and lets it replace them.
Result<> make_way_for_data(const SaveTarget& to, SaveBatch& batch) {
    SaveBatch replaced = batch.blank();
    replaced.mark.run = scramble(batch.mark.run);
    const GameData present(to.storage(), {});
    for (auto& [key, value] : batch.data) {
        const auto writer = to.storage().get(writer_prefix + key);
        if (!writer) return writer.error();
        value.seen = writer->value_or(Bytes{});
        const auto stored = present.get(key);
        if (!stored) return stored.error();
        if (*stored && (!value.bytes || **stored != *value.bytes))
            replaced.data[key] = {std::make_shared<const Bytes>(**stored)};
    }
    if (replaced.empty()) return {};
    const auto place = keep(to, replaced, "an import has replaced these values");
    return place ? Result<>{} : place.error();
}

/// It leaves a mark in the same commit, since laying the changes over later work would undo that.
Result<> import_once(const SaveTarget& to, const StoredBatch& stored,
                     const Generators& generators) {
    const std::string mark = "imported/" + hash_text(stored.hash());
    const auto earlier = to.storage().get(mark);
    if (!earlier || *earlier) return earlier ? Result<>{} : earlier.error();
    Pager pager(to.storage());
    Result<SaveBatch> decoded = stored.decode(pager, generators);
    if (!decoded) return decoded.error();
    SaveBatch& batch = *decoded;
    batch.writes.push_back(sealed(mark, {}));
    for (const SaveBatch::Volume& volume : batch.volumes) {
        if (auto lease = to.leases.acquire(volume.lease()); !lease) return lease.error();
        batch.leases.insert(volume.lease());
    }
    for (SaveBatch::Volume& volume : std::exchange(batch.volumes, {})) {
        const Result<bool> is_needed = fit_volume(volume, pager, generators);
        if (!is_needed) return is_needed.error();
        if (*is_needed) batch.volumes.push_back(std::move(volume));
    }
    if (auto made = make_way_for_data(to, batch); !made) return made;
    // An import is no run of the shard, and must leave the mark of its last.
    batch.mark.run = 0;
    batch.has_format = true;
    return write_batch(to, batch).outcome;
}

}  // namespace
}  // namespace detail

Result<> import_kept(Storage& save, Storage& journal, std::uint32_t number,
                     const Generators& generators) {
    const std::string prefix = detail::kept_key(number);
    const std::string subject = "number " + std::to_string(number);
    const auto stored = detail::StoredBatch::read(journal, prefix);
    if (!stored) return detail::within(subject, stored.error());
    if (!*stored) return Error{ErrorCode::not_found, "no changes are kept as " + subject};
    if (const Result<int> format = detail::read_format(save); !format) return format.error();
    detail::Leases leases(save);
    if (auto done = detail::import_once({leases, &journal}, **stored, generators); !done)
        return detail::within(subject, done.error());
    std::vector<Storage::Write> erasures;
    if (auto added = detail::add_erasures(journal, prefix, erasures); !added) return added;
    return journal.commit(erasures, {});
}

}  // namespace karst
