#include "persist/kept_changes.hpp"

#include "core/hash.hpp"
#include "persist/batch_codec.hpp"

namespace karst {
namespace detail {
namespace {

/// It comes from the changes, so that worlds need not agree on the next one. All of a run's values
/// share one, so a game that meets the same conflict again and again fills no disk.
std::uint32_t number_for(const SaveBatch& changes) {
    constexpr std::uint32_t least = 100'000'000;
    std::uint64_t hash = scramble(changes.mark.run);
    if (!changes.volumes.empty()) {
        const SaveBatch::Volume& first = changes.volumes.front();
        hash = combine(hash_bytes(bytes_of(first.lease()), hash), first.serial);
    }
    return least + static_cast<std::uint32_t>(hash % (9 * least));
}

}  // namespace

std::string kept_key(std::uint32_t number) { return kept_prefix + sortable(number); }

Result<std::string> keep(const SaveTarget& to, const SaveBatch& changes,
                         const std::string& reason) {
    const std::uint32_t number = number_for(changes);
    std::vector<Storage::Write> writes;
    for (const auto& [key, blob] : blobs_of(changes, reason))
        writes.push_back(blob.write(kept_key(number) + key));
    const std::string place = "as number " + std::to_string(number) + " in ";
    if (to.journal != nullptr && to.journal->commit(writes, {})) return place + to.journal_name;
    writes.push_back(format_write());
    if (auto done = to.storage().commit(writes, {}); !done) return done.error();
    return place + "the save";
}

SaveEvent kept_event(const std::string& volume, const std::string& reason,
                     const std::string& place) {
    return {SaveEvent::Kind::kept, volume, reason + "; the unsaved changes are kept " + place};
}

SaveEvent conflict_event(const std::string& key, const SharedBytes& value,
                         const std::string& place) {
    return {.kind = SaveEvent::Kind::conflict,
            .message = "another shard has written the key " + in_quotes(key) +
                       " since this one read it; its value stays, and this one's is kept " + place,
            .key = key,
            .value = value ? std::optional(*value) : std::nullopt};
}

}  // namespace detail

Result<std::vector<KeptChanges>> list_kept(Storage& journal) {
    const auto keys = detail::read_names(journal, detail::kept_prefix);
    if (!keys) return keys.error();
    std::set<std::uint32_t> numbers;
    for (const std::string& key : *keys) numbers.insert(detail::sortable_number(key));
    std::vector<KeptChanges> all;
    for (const std::uint32_t number : numbers) {
        const auto stored = detail::StoredBatch::read(journal, detail::kept_key(number));
        if (!stored && stored.error().code == ErrorCode::io) return stored.error();
        if (stored && !*stored) continue;
        all.push_back(stored ? (*stored)->describe()
                             : KeptChanges{.reason = stored.error().message});
        all.back().number = number;
    }
    return all;
}

}  // namespace karst
