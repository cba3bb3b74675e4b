// The part of the journal that runs before a world opens.

#include "persist/game_data.hpp"
#include "persist/journal.hpp"
#include "persist/kept_changes.hpp"

namespace karst::detail {
namespace {

/// The names of the leases under which another world has changed a volume. It takes the others.
Result<std::set<std::string>> find_taken(Leases& leases, const SaveBatch& batch) {
    std::set<std::string> taken;
    std::map<std::string, Error> busy;
    for (const SaveBatch::Volume& volume : batch.volumes) {
        if (auto lease = leases.acquire(volume.lease()); !lease) {
            if (lease.error().code != ErrorCode::in_use) return lease.error();
            busy.emplace(volume.lease(), lease.error());
        }
        const auto stored = read_head(leases.storage(), volume.name());
        if (!stored) return stored.error();
        if (!volume.fits(*stored)) taken.insert(volume.lease());
    }
    // Either the run that crashed still has the lease, or its new holder will save in a moment.
    for (const auto& [name, error] : busy) {
        if (taken.contains(name)) continue;
        const auto stored = read_head(leases.storage(), name);
        if (!stored) return stored.error();
        if (!*stored || (*stored)->standing.shard == batch.mark.shard) return error;
        taken.insert(name);
    }
    return taken;
}

Result<> keep_and_report(const SaveTarget& to, const SaveBatch& changes, const std::string& volume,
                         const std::string& reason, Pager& pager) {
    const Result<std::string> place = keep(to, changes, reason);
    if (!place) return place.error();
    pager.report(kept_event(volume, reason, *place));
    return {};
}

/// Takes out of the batch, and keeps, what would overwrite the work of another world.
Result<> keep_misfits(const SaveTarget& to, SaveBatch& batch, const SaveStamp& last, Pager& pager) {
    const auto taken = find_taken(to.leases, batch);
    if (!taken) return taken.error();
    for (const std::string& name : *taken) {
        const auto is_covered = [&](const SaveBatch::Volume& it) { return it.lease() == name; };
        SaveBatch lost = batch.blank();
        std::ranges::copy_if(batch.volumes, std::back_inserter(lost.volumes), is_covered);
        std::erase_if(batch.volumes, is_covered);
        if (std::ranges::none_of(lost.volumes, &SaveBatch::Volume::is_worth_keeping)) continue;
        const std::string reason = "another world has changed volume " + in_quotes(name);
        if (auto kept = keep_and_report(to, lost, name, reason, pager); !kept) return kept;
    }
    if (last.run == batch.mark.run || last.run == batch.stored_run) return {};
    SaveBatch stale = batch.blank();
    stale.data = std::exchange(batch.data, {});
    stale.records = std::exchange(batch.records, {});
    if (stale.empty()) return {};
    return keep_and_report(to, stale, {}, "the world has run without its journal", pager);
}

Result<> write_back(const SaveTarget& to, const StoredBatch& stored, Pager& pager,
                    const Generators& generators) {
    // The last commit of the run that crashed must not land after these reads.
    if (auto settled = to.storage().commit({}, {}); !settled) return settled;
    const Result<SaveStamp> last = read_mark(to.storage(), stored.mark().shard);
    if (!last) return last.error();
    if (last->run == stored.mark().run && last->save >= stored.mark().save) return {};
    Result<SaveBatch> batch = stored.decode(pager, generators);
    if (!batch) return within(to.journal_name, batch.error());
    if (auto kept = keep_misfits(to, *batch, *last, pager); !kept) return kept;
    if (batch->empty()) return {};

    for (const SaveBatch::Volume& volume : batch->volumes) batch->leases.insert(volume.lease());
    batch->has_format = true;
    const SaveOutcome receipt = write_batch(to, *batch);
    if (!receipt.outcome) return receipt.outcome;
    for (const SaveEvent& event : receipt.events) pager.report(event);
    for (const std::string& key : receipt.conflicts)
        pager.report(conflict_event(key, batch->data.at(key).bytes, receipt.kept_in));
    pager.report(
        {.kind = SaveEvent::Kind::replayed,
         .message = "the last changes of an earlier run are saved from " + to.journal_name});
    return {};
}

}  // namespace

Result<> replay_journal(const SaveTarget& to, const std::string& shard, Pager& pager,
                        const Generators& generators) {
    const auto stored = StoredBatch::read(*to.journal, pending_prefix);
    if (!stored) return within(to.journal_name, stored.error());
    if (!*stored) return {};
    if ((*stored)->mark().shard != shard) {
        return Error{ErrorCode::invalid_argument,
                     to.journal_name + " holds unsaved changes of shard " +
                         in_quotes((*stored)->mark().shard) + "; start that one with it"};
    }
    if (auto written = write_back(to, **stored, pager, generators); !written) return written;
    std::vector<Storage::Write> erasures;
    if (auto added = add_erasures(*to.journal, pending_prefix, erasures); !added) return added;
    return to.journal->commit(erasures, {});
}

}  // namespace karst::detail

namespace karst {

Result<bool> adopt_journal(Storage& save, Storage& from, Storage& to) {
    const auto stored = detail::StoredBatch::read(from, detail::pending_prefix);
    if (!stored) return stored.error();
    if (!*stored) return false;
    const Result<detail::SaveStamp> last = detail::read_mark(save, (*stored)->mark().shard);
    if (!last) return last.error();
    if (!(*stored)->follows(*last)) return false;
    std::vector<Storage::Write> writes;
    Result<> done = from.scan(detail::pending_prefix, [&](std::string_view key, ByteView value) {
        writes.push_back({std::string(key), Bytes(value.begin(), value.end())});
        return Result<>{};
    });
    if (done) done = to.commit(writes, {});
    return done ? Result<bool>(true) : done.error();
}

}  // namespace karst
