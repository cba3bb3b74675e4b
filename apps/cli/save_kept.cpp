#include "cli/save_kept.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "cli/output.hpp"
#include "game/generators.hpp"
#include "game/journals.hpp"

namespace karst::cli {
namespace {

namespace fs = std::filesystem;
using console::Fields;
using game::SavePlace;
using Opened = Result<std::unique_ptr<Storage>>;

struct FoundChanges {
    KeptChanges changes;
    fs::path journal;  ///< Empty if they are in the save itself.
};

/// A snapshot of a journal that a running server has, from which nothing can be erased.
class JournalInUse final : public Storage {
public:
    explicit JournalInUse(std::unique_ptr<Storage> snapshot) : snapshot_(std::move(snapshot)) {}

    Result<std::optional<Bytes>> get(std::string_view key) override { return snapshot_->get(key); }
    Result<> scan(std::string_view prefix, const Visitor& visit) override {
        return snapshot_->scan(prefix, visit);
    }
    /// What an import has to keep is refused, and so goes into the save.
    Result<> commit(std::span<const Write> writes, std::span<const Lease> leases) override {
        const bool only_erases = std::ranges::none_of(writes, [](auto& it) { return !!it.value; });
        return only_erases ? Result<>() : snapshot_->commit(writes, leases);
    }

private:
    std::unique_ptr<Storage> snapshot_;
};

Result<std::vector<FoundChanges>> find_kept(const SavePlace& place, const Options& options) {
    Result<std::vector<fs::path>> files = options.journal.empty()
                                              ? game::find_journals(place)
                                              : std::vector{path_from_text(options.journal)};
    if (!files) return files.error();
    files->insert(files->begin(), fs::path());
    std::vector<FoundChanges> found;
    for (const fs::path& file : *files) {
        const SavePlace holder = file.empty() ? place : SavePlace(file);
        const Opened snapshot = holder.open_snapshot();
        if (!snapshot) return snapshot.error();
        const Result<std::vector<KeptChanges>> kept = list_kept(**snapshot);
        if (!kept) return holder.about(kept.error());
        for (const KeptChanges& changes : *kept) found.push_back({changes, file});
    }
    return found;
}

/// The numbers of `options`, by the journal that has them.
Result<std::map<fs::path, std::vector<std::uint32_t>>> locate_kept(const SavePlace& place,
                                                                   const Options& options) {
    const Result<std::vector<FoundChanges>> found = find_kept(place, options);
    if (!found) return found.error();
    std::map<fs::path, std::vector<std::uint32_t>> numbers;
    for (const std::uint32_t number : options.prune.kept) {
        const auto is_it = [&](const FoundChanges& each) { return each.changes.number == number; };
        const auto kept = std::ranges::find_if(*found, is_it);
        if (kept == found->end()) {
            return Error{ErrorCode::not_found,
                         fmt::format("no changes are kept as number {}, in the save or in its "
                                     "journals on this machine",
                                     number)};
        }
        numbers[kept->journal].push_back(number);
    }
    return numbers;
}

/// One that the user has named is never removed.
Opened open_to_erase(const SavePlace& place, const fs::path& journal, const Options& options) {
    if (!options.journal.empty()) return open_sqlite(journal);
    Result<game::Journal> opened = game::open_journal(place, journal);
    if (!opened) return opened.error();
    return std::move(opened->storage);
}

Result<Pruned> prune_all(const SavePlace& place, const Options& options) {
    auto numbers = locate_kept(place, options);
    if (!numbers) return numbers.error();
    const Opened save = place.open();
    if (!save) return save.error();
    PruneOptions of_save = options.prune;
    of_save.kept = (*numbers)[{}];
    numbers->erase(fs::path());
    // All are opened first, so that one in use leaves everything as it is.
    std::vector<std::pair<std::unique_ptr<Storage>, PruneOptions>> journals;
    for (const auto& [file, kept] : *numbers) {
        Opened journal = open_to_erase(place, file, options);
        if (!journal) return journal.error();
        journals.emplace_back(*std::move(journal), PruneOptions{.kept = kept});
    }
    Result<Pruned> all = prune_save(**save, of_save);
    if (!all) return place.about(all.error());
    for (const auto& [journal, of_journal] : journals) {
        const Result<Pruned> pruned = prune_save(*journal, of_journal);
        if (!pruned) return pruned.error();
        all->kept += pruned->kept;
        all->bytes += pruned->bytes;
    }
    journals.clear();
    // A journal that is empty may be gone by now.
    for (const auto& each : *numbers) static_cast<void>(compact_sqlite(each.first));
    return all;
}

}  // namespace

Result<Fields> list_kept_changes(const SavePlace& place, const Options& options) {
    const Result<std::vector<FoundChanges>> found = find_kept(place, options);
    if (!found) return found.error();
    console::Rows rows;
    for (const auto& [changes, journal] : *found) {
        rows.push_back({{"number", std::int64_t{changes.number}},
                        {"reason", changes.reason},
                        {"volumes", changes.volumes},
                        {"data", changes.data_keys}});
        if (!journal.empty()) rows.back().push_back({"journal", printable_path(journal)});
    }
    return Fields{{"kept", std::move(rows)}};
}

Result<Fields> import_kept_changes(const SavePlace& place, const Options& options) {
    const auto numbers = locate_kept(place, options);
    if (!numbers) return numbers.error();
    const fs::path& file = numbers->begin()->first;
    const Opened save = place.open();
    if (!save) return save.error();
    Opened journal = file.empty() ? Opened() : open_to_erase(place, file, options);
    const bool is_in_use = !journal && journal.error().code == ErrorCode::in_use;
    if (is_in_use) journal = open_sqlite_snapshot(file);
    if (!journal) return journal.error();
    if (is_in_use) *journal = std::make_unique<JournalInUse>(std::move(*journal));
    const Result<> imported = import_kept(**save, *journal ? **journal : **save,
                                          options.prune.kept.front(), game::built_in_generators());
    if (!imported) return place.about(imported.error());
    if (is_in_use)
        log_line(
            "they are imported, and stay listed while a server has their journal; importing them "
            "again then only erases them");
    return Fields{{"erased", !is_in_use}};
}

Result<Fields> prune(const SavePlace& place, const Options& options) {
    const Result<Pruned> pruned = prune_all(place, options);
    if (!pruned) return pruned.error();
    const Result<> compacted = place.is_database() ? Result<>() : compact_sqlite(place.file());
    if (!compacted) log_line(compacted.error().message + "; later saves will use the room");
    return Fields{{"set_aside", pruned->set_aside},
                  {"volumes", pruned->volumes},
                  {"kept", pruned->kept},
                  {"bytes", pruned->bytes}};
}

void mention_pending_journals(const SavePlace& place) {
    const Result<std::vector<fs::path>> files = game::find_journals(place);
    if (!files) return;
    for (const fs::path& file : *files) {
        const Opened snapshot = open_sqlite_snapshot(file);
        const auto kept = snapshot ? list_kept(**snapshot) : snapshot.error();
        if (kept && !kept->empty()) {
            log_line(
                fmt::format("the journal \"{}\" has kept changes, which are no part of the save; "
                            "karst save kept lists them",
                            printable_path(file)));
        }
        if (!game::is_pending(file)) continue;
        log_line(
            fmt::format("the journal \"{}\" has changes that the save lacks; its server writes "
                        "them once it can, or at its next start",
                        printable_path(file)));
    }
}

}  // namespace karst::cli
