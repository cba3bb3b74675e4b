#include "persist/batch_writer.hpp"

#include "persist/game_data.hpp"
#include "persist/kept_changes.hpp"
#include "persist/shard_records.hpp"
#include "volume/plant_codec.hpp"

namespace karst::detail {
namespace {

using Writes = std::vector<Storage::Write>;

/// Each further one needs another shard to write one of the same keys within a round trip.
constexpr int tries_of_data = 8;

Result<> add_chunks(Pager& pager, const SaveBatch::Volume& volume, EditTotals& tally,
                    Writes& writes, std::vector<IndexNote>& notes) {
    const ChunkIndex& live = volume.state->edits();
    ChunkIndex index(pager, live.keys(), 0, live.palette(), live.extent(), tally.has_index);
    ChunkStore chunks(pager, index, tally);
    for (const auto& [position, chunk, changed] : volume.chunks.items) {
        // If the one before is damaged, this finds that out and keeps its bytes.
        if (auto loaded = index.load(ChunkBox::of(position)); !loaded) return loaded;
        chunks.set(position, chunk, changed);
        if (chunk) add_materials(tally, *chunk, *live.palette());
    }
    for (const VoxelBox& box : volume.chunks.rebased) chunks.note_rebased(box);
    if (auto made = CoarseLevels(volume.base, chunks).add_writes(writes, notes); !made) return made;
    chunks.add_writes(writes, notes);
    tally.has_index = true;
    tally.chunks = chunks.size();
    tally.hash = chunks.hash();
    if (tally.chunks == 0) tally.materials.clear();
    return {};
}

Storage::Write plant_write(const PlantId& id, const Listing& listing, const VolumeState& volume) {
    ByteWriter name;
    write_plant_id(name, id, volume);
    std::string key = volume.edits().keys().plant_prefix() + text_in(name.bytes());
    if (std::holds_alternative<Unlisted>(listing)) return {std::move(key), std::nullopt};
    ByteWriter out;
    write_listing(out, listing);
    return sealed(std::move(key), out.take());
}

Result<> add_edits(Pager& pager, const SaveBatch::Volume& volume, Writes& writes,
                   std::vector<IndexNote>& notes) {
    if (!volume.is_new && !volume.has_voxels() && volume.plants.empty()) return {};
    const VolumeKeys& volume_keys = volume.state->edits().keys();
    const Result<Blob> blob = read_blob(pager.storage(), volume_keys.tally_key());
    if (!blob) return blob.error();
    // A first save that seemed to fail may have landed.
    Result<EditTotals> tally = volume.is_new && blob->state == Blob::State::missing
                                   ? EditTotals{}
                                   : tally_in(*blob, pager, volume_keys, volume.state->palette());
    if (!tally) return tally.error();
    if (volume.has_voxels()) {
        if (auto added = add_chunks(pager, volume, *tally, writes, notes); !added) return added;
    }
    for (const auto& [id, listing] : volume.plants) {
        writes.push_back(plant_write(id, listing, *volume.state));
    }
    tally->plants = volume.plant_count;
    writes.push_back(tally_write(volume_keys, *tally));
    return {};
}

Result<> add_volume(Pager& pager, const SaveBatch::Volume& volume, Writes& writes,
                    std::vector<IndexNote>& notes) {
    add_asset_writes(volume.assets, writes);
    if (volume.lacks_definition)
        writes.push_back(definition_write(volume.name(), *volume.definition));
    if (volume.lacks_standing) writes.push_back(standing_write(volume.name(), volume.standing));
    if (!volume.standing.is_removed()) return add_edits(pager, volume, writes, notes);
    // One that any layout has keeps its head, or it would be back at the next start.
    if (const auto origin = volume.standing.origin; origin == SavedVolumeState::Origin::added ||
                                                    origin == SavedVolumeState::Origin::on_demand) {
        writes.push_back({definition_prefix + volume.name(), std::nullopt});
        writes.push_back({standing_prefix + volume.name(), std::nullopt});
    }
    return add_erasures(pager.storage(), volume.state->edits().keys().prefix(), writes);
}

Error taken(const std::string& name, SaveOutcome& receipt) {
    receipt.lost.push_back(name);
    return {ErrorCode::lease_lost, "another world has taken volume " + in_quotes(name)};
}

Result<> acquire_all(Leases& leases, const SaveBatch& batch, std::vector<Storage::Lease>& held,
                     SaveOutcome& receipt) {
    for (const std::string& name : batch.leases) {
        Result<Storage::Lease> lease = leases.acquire(name);
        if (!lease)
            return lease.error().code == ErrorCode::in_use ? taken(name, receipt) : lease.error();
        held.push_back(*std::move(lease));
    }
    return {};
}

Result<> check_names(Storage& storage, const SaveBatch& batch, SaveOutcome& receipt) {
    for (const SaveBatch::Volume& volume : batch.volumes) {
        if (!volume.is_unchecked) continue;
        const auto stored = read_head(storage, volume.name());
        if (!stored) return stored.error();
        if (!volume.fits(*stored)) return taken(volume.lease(), receipt);
    }
    return {};
}

/// Commits the writes with those of the game's values that overwrite nothing unseen. The others
/// are kept first, so that no crash leaves the ground saved and its data nowhere.
Result<> commit_with_data(const SaveTarget& to, const SaveBatch& batch, Writes& writes,
                          std::span<const Storage::Lease> leases, SaveOutcome& receipt) {
    SaveBatch::Data data = batch.data;
    const std::size_t others = writes.size();
    for (int tries = 1;; ++tries) {
        Result<DataCommit> plan = plan_data(to.storage(), batch.mark, data);
        if (!plan) return plan.error();
        SaveBatch refused = batch.blank();
        for (const std::string& key : plan->conflicts) refused.data.insert(data.extract(key));
        if (!refused.empty()) {
            const auto place = keep(to, refused, "another shard had written the same keys");
            if (!place) return place.error();
            receipt.kept_in = *place;
            std::ranges::copy(plan->conflicts, std::back_inserter(receipt.conflicts));
        }
        writes.resize(others);
        std::ranges::move(plan->writes, std::back_inserter(writes));
        Result<> done = plan->conditions.empty()
                            ? to.storage().commit(writes, leases)
                            : to.storage().commit_if(plan->conditions, writes, leases);
        if (done || done.error().code != ErrorCode::conflict || tries == tries_of_data) return done;
    }
}

Result<> commit(const SaveTarget& to, const SaveBatch& batch,
                std::span<const Storage::Lease> leases, SaveOutcome& receipt) {
    Storage& storage = to.storage();
    // The one that failed may still be on its way, and must not land between the reads and the
    // writes.
    if (auto done = batch.follows_failure ? storage.commit({}, leases) : Result<>{}; !done)
        return done;
    if (auto checked = check_names(storage, batch, receipt); !checked) return checked;
    Pager pager(storage);
    Writes writes = batch.writes;
    if (batch.has_format && !batch.empty()) writes.push_back(format_write());
    const auto& [shard, run, save] = batch.mark;
    if (run != 0 && !batch.empty())
        writes.push_back(mark_write({shard, run, to.journal != nullptr ? save : 0}));
    for (const SaveBatch::Volume& volume : batch.volumes) {
        auto added = add_volume(pager, volume, writes, receipt.notes.emplace_back());
        if (!added) return added;
    }
    for (const auto& [key, value] : batch.records)
        writes.push_back(record_write(shard, key, value));
    if (auto done = commit_with_data(to, batch, writes, leases, receipt); !done) return done;
    receipt.events = pager.take_events();
    return {};
}

}  // namespace

SaveOutcome write_batch(const SaveTarget& to, const SaveBatch& batch) {
    SaveOutcome receipt;
    std::vector<Storage::Lease> leases;
    receipt.outcome = acquire_all(to.leases, batch, leases, receipt);
    if (receipt.outcome) receipt.outcome = commit(to, batch, leases, receipt);
    const auto is_lost = [](const Result<>& r) {
        return !r && r.error().code == ErrorCode::lease_lost;
    };
    if (!is_lost(receipt.outcome) || !receipt.lost.empty()) return receipt;
    for (const Storage::Lease& lease : leases) {
        if (!is_lost(to.storage().commit({}, {&lease, 1}))) continue;
        to.leases.forget(lease.name);
        receipt.lost.push_back(lease.name);
    }
    return receipt;
}

}  // namespace karst::detail
