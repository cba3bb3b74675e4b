#include "persist/batch_writer.hpp"

#include "ground/terrain_formulas.hpp"
#include "persist/game_data.hpp"
#include "persist/kept_changes.hpp"
#include "persist/shard_records.hpp"
#include "volume/plant_codec.hpp"

namespace karst::detail {
namespace {

using Writes = std::vector<Storage::Write>;

/// Each further one needs another shard to write one of the same keys within a round trip.
constexpr int tries_of_data = 8;
/// That one call of `work` takes at least: a few milliseconds, and enough for a small save.
constexpr int least_steps = 256;

/// A game's generator may take any time, and so may a formula.
bool has_generator(const SaveBatch::Volume& volume) {
    const auto* terrain = std::get_if<Terrain>(&volume.state->def().base);
    return terrain != nullptr && (!terrain->generator.empty() || has_formulas(*terrain));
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

Result<> add_removal(Storage& storage, const SaveBatch::Volume& volume, Writes& writes) {
    // One that any layout has keeps its head, or it would be back at the next start.
    if (const auto origin = volume.standing.origin; origin == SavedVolumeState::Origin::added ||
                                                    origin == SavedVolumeState::Origin::on_demand) {
        writes.push_back({definition_prefix + volume.name(), std::nullopt});
        writes.push_back({standing_prefix + volume.name(), std::nullopt});
    }
    return add_erasures(storage, volume.state->edits().keys().prefix(), writes);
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

void find_lost(Leases& leases, std::span<const Storage::Lease> held, SaveOutcome& receipt) {
    const auto is_lost = [](const Result<>& r) {
        return !r && r.error().code == ErrorCode::lease_lost;
    };
    if (!is_lost(receipt.outcome) || !receipt.lost.empty()) return;
    for (const Storage::Lease& lease : held) {
        if (!is_lost(leases.storage().commit({}, {&lease, 1}))) continue;
        leases.forget(lease.name);
        receipt.lost.push_back(lease.name);
    }
}

}  // namespace

bool BatchWriter::work(const Deadline& deadline) {
    Result<>& outcome = receipt_.outcome;
    if (!pager_) outcome = begin();
    for (int steps = 1; outcome && (chunks_ || volumes_begun_ < batch_.volumes.size()); ++steps) {
        if (!chunks_) {
            outcome = begin_volume(batch_.volumes[volumes_begun_++]);
            continue;
        }
        const SaveBatch::Volume& volume = batch_.volumes[volumes_begun_ - 1];
        if (!chunks_->is_done()) outcome = chunks_->step();
        if (outcome && chunks_->is_done()) {
            end_edits(volume);
        } else if (outcome && (steps >= least_steps || has_generator(volume)) &&
                   deadline.passed()) {
            return false;
        }
    }
    return true;
}

SaveOutcome BatchWriter::finish() {
    work(Deadline::never());
    for (const auto& [key, value] : batch_.records)
        writes_.push_back(record_write(batch_.mark.shard, key, value));
    if (receipt_.outcome)
        receipt_.outcome = commit_with_data(to_, batch_, writes_, leases_, receipt_);
    if (receipt_.outcome && pager_) receipt_.events = pager_->take_events();
    find_lost(to_.leases, leases_, receipt_);
    return std::move(receipt_);
}

Result<> BatchWriter::begin() {
    pager_.emplace(staged_);
    if (auto acquired = acquire_all(to_.leases, batch_, leases_, receipt_); !acquired)
        return acquired;
    // The one that failed may still be on its way, and must not land between the reads and the
    // writes.
    if (auto done = batch_.follows_failure ? to_.storage().commit({}, leases_) : Result<>{}; !done)
        return done;
    if (auto checked = check_names(to_.storage(), batch_, receipt_); !checked) return checked;
    writes_ = batch_.writes;
    if (batch_.has_format && !batch_.empty()) writes_.push_back(format_write());
    const auto& [shard, run, save] = batch_.mark;
    if (run != 0 && !batch_.empty())
        writes_.push_back(mark_write({shard, run, to_.journal != nullptr ? save : 0}));
    return {};
}

Result<> BatchWriter::begin_volume(const SaveBatch::Volume& volume) {
    std::vector<IndexNote>& notes = receipt_.notes.emplace_back();
    add_asset_writes(volume.assets, writes_);
    if (volume.lacks_definition)
        writes_.push_back(definition_write(volume.name(), *volume.definition));
    if (volume.lacks_standing) writes_.push_back(standing_write(volume.name(), volume.standing));
    if (volume.standing.is_removed()) return add_removal(to_.storage(), volume, writes_);
    if (!volume.is_new && !volume.has_voxels() && volume.plants.empty()) return {};

    const VolumeKeys& keys = volume.state->edits().keys();
    const Result<Blob> blob = read_blob(to_.storage(), keys.totals_key());
    if (!blob) return blob.error();
    // A first save that seemed to fail may have landed.
    Result<EditTotals> totals = volume.is_new && blob->state == Blob::State::missing
                                    ? EditTotals{}
                                    : totals_in(*blob, *pager_, keys, volume.state->palette());
    if (!totals) return totals.error();
    chunks_.emplace(*pager_, volume, *std::move(totals), batch_.follows_failure, notes);
    return {};
}

void BatchWriter::end_edits(const SaveBatch::Volume& volume) {
    EditTotals totals = chunks_->totals();
    chunks_.reset();
    staged_.move_writes_to(writes_);
    for (const auto& [id, listing] : volume.plants)
        writes_.push_back(plant_write(id, listing, *volume.state));
    totals.plants = volume.plant_count;
    writes_.push_back(totals_write(volume.state->edits().keys(), totals));
}

}  // namespace karst::detail
