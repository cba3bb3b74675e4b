#include "game/journals.hpp"

#include <algorithm>
#include <mutex>

#include <fmt/format.h>

#include <karst/saves.hpp>

#include "disk/platform.hpp"
#include "game/own_files.hpp"
#include "scene/user_text.hpp"

namespace karst::game {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view journal_folder = "journals";

/// Makes its file at the first write, if there is none by then.
class JournalFile final : public Storage {
public:
    JournalFile(fs::path file, bool is_temporary, SaveFileLog log)
        : file_(std::move(file)), is_temporary_(is_temporary), log_(std::move(log)) {}

    // The save's own lock keeps other programs away from a temporary one.
    ~JournalFile() override {
        const auto stop = [](std::string_view, ByteView) { return Result<>(Error{}); };
        if (!storage_ || !is_temporary_ || !storage_->scan({}, stop)) return;
        storage_.reset();
        std::error_code ignored;
        fs::path log = file_;
        log += "-wal";
        if (fs::exists(log, ignored)) return;  // A reader has it open.
        fs::remove(file_, ignored);
    }

    Result<> open() {
        const std::lock_guard lock(mutex_);
        if (storage_) return {};
        const Result<fs::path> folder = own_folder(journal_folder);
        if (!folder) return folder.error();
        static_cast<void>(disk::sync(folder->parent_path()));
        Result<std::unique_ptr<Storage>> opened = open_sqlite(file_, log_);
        if (!opened) return opened.error();
        storage_ = *std::move(opened);
        return {};
    }

    Result<std::optional<Bytes>> get(std::string_view key) override {
        return is_open() ? storage_->get(key) : std::optional<Bytes>();
    }
    Result<> scan(std::string_view prefix, const Visitor& visit) override {
        return is_open() ? storage_->scan(prefix, visit) : Result<>();
    }
    Result<> commit(std::span<const Write> writes, std::span<const Lease> leases) override {
        const auto is_erasure = [](const Write& write) { return !write.value; };
        if (!is_open() && std::ranges::all_of(writes, is_erasure)) return {};
        const Result<> opened = open();
        return opened ? storage_->commit(writes, leases) : opened;
    }

private:
    bool is_open() {
        const std::lock_guard lock(mutex_);
        return storage_ != nullptr;
    }

    const fs::path file_;
    const bool is_temporary_;
    const SaveFileLog log_;
    std::mutex mutex_;
    std::unique_ptr<Storage> storage_;
};

/// FNV-1a, which is the same everywhere.
std::string digest_of(std::string_view text) {
    std::uint64_t digest = 14'695'981'039'346'656'037U;
    for (const char letter : text)
        digest = (digest ^ static_cast<unsigned char>(letter)) * 1'099'511'628'211U;
    return fmt::format("{:016x}", digest);
}

/// How the names of all of a save's journals begin.
Result<std::string> journal_prefix(const SavePlace& save) {
    const Result<std::string> identity = save.identity();
    if (!identity) return identity.error();
    return digest_of(*identity) + '-';
}

std::vector<fs::path> journals_named(std::string_view prefix) {
    std::vector<fs::path> files;
    const Result<fs::path> state = state_folder();
    if (!state) return files;
    std::error_code failure;
    for (fs::directory_iterator entry(*state / journal_folder, failure), end;
         !failure && entry != end; entry.increment(failure)) {
        const fs::path& file = entry->path();
        if (file.extension() == ".db" && printable_path(file.filename()).starts_with(prefix))
            files.push_back(file);
    }
    std::ranges::sort(files);
    return files;
}

Result<Journal> open_journal_file(const SavePlace& save, const fs::path& file,
                                  const SaveFileLog& log) {
    auto journal = std::make_unique<JournalFile>(file, !save.is_database(), log);
    // That a database's journal cannot be written must not first show in an outage.
    std::error_code ignored;
    if (save.is_database() || fs::exists(file, ignored)) {
        if (const Result<> opened = journal->open(); !opened) return opened.error();
    }
    return Journal{std::move(journal), file};
}

/// The other journal stays, as the save may be a copy.
Result<> adopt_from_another_path(Storage& save, std::string_view shard, const Journal& own) {
    for (const fs::path& file : journals_named({})) {
        if (file == own.file || printable_path(file).find(digest_of(shard)) == std::string::npos)
            continue;
        const Result<std::unique_ptr<Storage>> other = open_sqlite_snapshot(file);
        const Result<bool> adopted = other ? adopt_journal(save, **other, *own.storage) : false;
        // Another save's damage does not concern this one.
        if (!adopted && adopted.error().code != ErrorCode::corrupt_data) return adopted.error();
        if (adopted && *adopted) break;
    }
    return {};
}

}  // namespace

// A server that hangs keeps its journal locked, so one that replaces it takes the next number.
Result<Journal> open_journal(const SavePlace& save, Storage& storage, std::string_view shard,
                             const SaveFileLog& log) {
    constexpr int most_of_a_shard = 8;
    const Result<fs::path> state = state_folder();
    if (!state) return save.is_database() ? Result<Journal>(state.error()) : Journal{};
    const Result<std::string> prefix = journal_prefix(save);
    if (!prefix) return prefix.error();
    const std::string stem = *prefix + digest_of(shard) + '-';

    std::vector<fs::path> files = journals_named(stem);
    std::erase_if(files, [](const fs::path& file) { return !is_pending(file); });
    std::ranges::reverse(files);
    for (int number = 1; number <= most_of_a_shard; ++number)
        files.push_back(*state / journal_folder / fmt::format("{}{}.db", stem, number));
    Result<Journal> journal;
    for (const fs::path& file : files) {
        journal = open_journal_file(save, file, log);
        if (journal || journal.error().code != ErrorCode::in_use) break;
    }
    if (!journal || save.is_database() || is_pending(journal->file)) return journal;
    const Result<> adopted = adopt_from_another_path(storage, shard, *journal);
    return adopted ? std::move(journal) : adopted.error();
}

Result<Journal> open_journal(const SavePlace& save, const fs::path& file) {
    return open_journal_file(save, file, {});
}

Result<std::vector<fs::path>> find_journals(const SavePlace& save) {
    const Result<std::string> prefix = journal_prefix(save);
    if (!prefix) return prefix.error();
    return journals_named(*prefix);
}

bool is_pending(const fs::path& journal) {
    const Result<std::unique_ptr<Storage>> snapshot = open_sqlite_snapshot(journal);
    const auto stop = [](std::string_view, ByteView) { return Result<>(Error{}); };
    return snapshot && !(*snapshot)->scan("pending/", stop);
}

}  // namespace karst::game
