#include "persist/batch.hpp"

#include "volume/plant_codec.hpp"

namespace karst::detail {
namespace {

using Writes = std::vector<Storage::Write>;

void add_chunks(Pager& pager, const Batch::Volume& volume, Tally& tally, Writes& writes,
                std::vector<IndexNote>& notes) {
    const ChunkStore& live = volume.state->chunks();
    ChunkStore chunks(pager, live.shelf(), live.palette(), live.extent(), tally);
    for (const auto& [position, chunk, changed] : volume.chunks.items) {
        // If the one before is damaged, this finds that out and keeps its bytes.
        chunks.peek(position);
        if (!pager.status()) return;
        chunks.set(position, chunk, changed);
        if (chunk) add_materials(tally, *chunk, *live.palette());
    }
    for (const VoxelBox& box : volume.chunks.rebased) chunks.note_rebased(box);
    CoarseLevels(volume.base, chunks).add_writes(writes, notes);
    chunks.add_writes(writes, notes);
    tally.has_index = true;
    tally.chunks = chunks.size();
    tally.hash = chunks.hash();
    if (tally.chunks == 0) tally.materials.clear();
}

Storage::Write plant_write(const PlantId& id, const Listing& listing, const VolumeState& volume) {
    ByteWriter name;
    write_plant_id(name, id, volume);
    std::string key = volume.chunks().shelf().plant_prefix() + text_in(name.bytes());
    if (std::holds_alternative<Unlisted>(listing)) return {std::move(key), std::nullopt};
    ByteWriter out;
    write_listing(out, listing);
    return sealed(std::move(key), out.take());
}

Result<> add_edits(Pager& pager, const Batch::Volume& volume, Writes& writes,
                   std::vector<IndexNote>& notes) {
    if (!volume.is_new && !volume.has_voxels() && volume.plants.empty()) return {};
    const Shelf& shelf = volume.state->chunks().shelf();
    // A first save that seemed to fail may have landed.
    const std::optional<Blob> blob = volume.is_new ? pager.read(shelf.tally_key()) : std::nullopt;
    Result<Tally> tally = blob && blob->state == Blob::State::missing
                              ? Tally{}
                              : read_tally(pager, shelf, volume.state->palette());
    if (!tally) return tally.error();
    if (volume.has_voxels()) add_chunks(pager, volume, *tally, writes, notes);
    for (const auto& [id, listing] : volume.plants) {
        writes.push_back(plant_write(id, listing, *volume.state));
    }
    tally->plants = volume.plant_count;
    writes.push_back(tally_write(shelf, *tally));
    return pager.status();
}

Result<> add_volume(Pager& pager, const Batch::Volume& volume, Writes& writes,
                    std::vector<IndexNote>& notes) {
    if (volume.obsolete) {
        if (auto added = add_erasures(pager.storage(), volume.obsolete->prefix(), writes); !added)
            return added;
    }
    add_asset_writes(volume.assets, writes);
    if (volume.definition) writes.push_back(definition_write(volume.name(), *volume.definition));
    if (volume.standing) writes.push_back(standing_write(volume.name(), *volume.standing));
    if (!volume.standing || volume.standing->state != SavedVolume::State::removed) {
        return add_edits(pager, volume, writes, notes);
    }
    // One that any layout has keeps its head, or it would be back at the next start.
    if (const auto origin = volume.standing->origin;
        origin == Standing::Origin::added || origin == Standing::Origin::on_demand) {
        writes.push_back({definition_prefix + volume.name(), std::nullopt});
        writes.push_back({standing_prefix + volume.name(), std::nullopt});
    }
    return add_erasures(pager.storage(), volume.state->chunks().shelf().prefix(), writes);
}

Result<> commit(Storage& storage, const Batch& batch, Receipt& receipt) {
    // The one that failed may still be on its way, and must not land between the reads and the
    // writes.
    if (auto done = batch.follows_failure ? storage.commit({}, batch.leases) : Result<>{}; !done)
        return done;
    Pager pager(storage);
    Writes writes;
    if (batch.has_format) writes.push_back(format_write());
    for (const Batch::Volume& volume : batch.volumes) {
        auto added = add_volume(pager, volume, writes, receipt.notes.emplace_back());
        if (!added) return added;
    }
    for (const auto& [key, value] : batch.data) {
        writes.push_back(value ? sealed(game_prefix + key, *value)
                               : Storage::Write{game_prefix + key});
    }
    // Even a commit that fails may have landed, so the pager must forget these in any case.
    for (const Storage::Write& write : writes) receipt.keys.push_back(write.key);
    if (auto done = storage.commit(writes, batch.leases); !done) return done;
    receipt.damage = pager.take_events();
    return {};
}

}  // namespace

Receipt write_batch(Storage& storage, const Batch& batch) {
    Receipt receipt;
    receipt.outcome = commit(storage, batch, receipt);
    const auto is_lost = [](const Result<>& r) {
        return !r && r.error().code == ErrorCode::lease_lost;
    };
    if (is_lost(receipt.outcome)) {
        for (const Storage::Lease& lease : batch.leases) {
            if (is_lost(storage.commit({}, {&lease, 1}))) receipt.lost.push_back(lease.name);
        }
    }
    if (!receipt.outcome) return receipt;
    for (const Batch::Volume& volume : batch.volumes) {
        if (!volume.is_last) continue;
        const auto lease = std::ranges::find(batch.leases, volume.name(), &Storage::Lease::name);
        if (storage.release(*lease)) receipt.released.push_back(volume.name());
    }
    return receipt;
}

}  // namespace karst::detail
