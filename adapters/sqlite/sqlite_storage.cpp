#include <karst/sqlite.hpp>

#include <mutex>

#include "blob_reader.hpp"
#include "disk/atomic_file.hpp"
#include "save_file.hpp"
#include "save_file_monitor.hpp"

namespace karst {
namespace sqlite {
namespace {

namespace fs = std::filesystem;

class Snapshot final : public Storage {
public:
    Snapshot(const SaveName& name, Database database)
        : name_(name), reader_(name, std::move(database)) {}

    Result<std::optional<Bytes>> get(std::string_view key) override { return reader_.get(key); }
    Result<> scan(std::string_view prefix, const Visitor& visit) override {
        return reader_.scan(prefix, visit);
    }
    Result<> commit(std::span<const Write> /*writes*/, std::span<const Lease> /*leases*/) override {
        return name_.failed_to("write", {ErrorCode::not_allowed, "this is a snapshot of it"});
    }

private:
    SaveName name_;
    BlobReader reader_;
};

class SqliteStorage final : public Storage {
public:
    SqliteStorage(const SaveName& name, std::unique_ptr<WriterLock> lock,
                  std::unique_ptr<OpenSave> save, SaveFileLog log)
        : keeper_(name, std::move(lock), std::move(save), std::move(log)) {}

    Result<std::optional<Bytes>> get(std::string_view key) override {
        return keeper_.read([&](BlobReader& reader) { return reader.get(key); });
    }
    Result<> scan(std::string_view prefix, const Visitor& visit) override {
        return keeper_.read([&](BlobReader& reader) { return reader.scan(prefix, visit); });
    }

    Result<> commit(std::span<const Write> writes, std::span<const Lease> leases) override {
        return commit_if({}, writes, leases);
    }
    Result<> commit_if(std::span<const Condition> conditions, std::span<const Write> writes,
                       std::span<const Lease> leases) override {
        const std::lock_guard lock(writing_);
        if (Result<> held = leases_->commit({}, leases); !held) return held;
        return keeper_.write(conditions, writes);
    }

    Result<Lease> acquire(std::string_view name) override { return leases_->acquire(name); }

    Result<> release(const Lease& lease) override {
        // A commit that has passed its check must land before the name has a new holder.
        const std::lock_guard lock(writing_);
        return leases_->release(lease);
    }

private:
    SaveFileMonitor keeper_;
    std::mutex writing_;
    /// No other program writes the file, so leases need not outlive this one.
    std::unique_ptr<Storage> leases_ = make_memory_storage();
};

/// One absolute name for a save however it is reached, so that all writers meet at the same lock.
Result<fs::path> locate(const fs::path& file) {
    if (file.empty()) return Error{ErrorCode::invalid_argument, "the name of a file is needed"};
    std::error_code failure;
    fs::path full = fs::absolute(file, failure);
    if (!failure) full = fs::weakly_canonical(full, failure);
    if (failure) return Error{ErrorCode::io, failure.message()};
    if (!fs::is_directory(full.parent_path(), failure)) {
        return Error{ErrorCode::not_found,
                     "there is no folder \"" + utf8(full.parent_path()) + '"'};
    }
    if (fs::exists(full, failure) && !fs::is_regular_file(full, failure)) {
        return Error{ErrorCode::invalid_argument, "it is a folder or a device; name a file"};
    }
    return full;
}

Result<SaveName> name_of(const fs::path& file) {
    const Result<fs::path> full = locate(file);
    if (!full) return SaveName{utf8(file)}.failed_to("open", full.error());
    return SaveName{utf8(file), *full};
}

/// The caller holds the WriterLock.
Result<std::unique_ptr<OpenSave>> open_to_write(const SaveName& name, const SaveFileLog& log) {
    const auto orphan = set_foreign_log_aside(name.file);
    if (!orphan) return orphan.error();
    if (*orphan && log) {
        log("the log beside the save \"" + name.given +
            "\" was written for another file, and is set aside as \"" + utf8(**orphan) + '"');
    }
    if (const fs::path recovered = beside(name.file, ".recovered");
        log && disk::is_taken(recovered))
        log("the save \"" + name.given + "\" has replaced a world in play, which is in \"" +
            utf8(recovered) + "\"; go back to that with `karst save restore`, or delete it");
    return OpenSave::open(name);
}

}  // namespace
}  // namespace sqlite

Result<std::unique_ptr<Storage>> open_sqlite(const std::filesystem::path& file, SaveFileLog log) {
    const auto name = sqlite::name_of(file);
    if (!name) return name.error();
    auto lock = sqlite::WriterLock::take(name->file);
    if (!lock) return name->failed_to("open", lock.error());
    const Result<> started = sqlite::start_save_file(name->file);
    if (!started) return name->failed_to("make", started.error());
    auto save = sqlite::open_to_write(*name, log);
    if (!save) return name->failed_to("open", save.error());
    return {std::make_unique<sqlite::SqliteStorage>(*name, *std::move(lock), *std::move(save),
                                                    std::move(log))};
}

Result<std::unique_ptr<Storage>> open_sqlite_snapshot(const std::filesystem::path& file) {
    const auto name = sqlite::name_of(file);
    if (!name) return name.error();
    auto database = sqlite::open_snapshot(name->file);
    if (!database) return name->failed_to("open", database.error());
    return {std::make_unique<sqlite::Snapshot>(*name, *std::move(database))};
}

Result<std::vector<std::string>> check_sqlite(const std::filesystem::path& file) {
    const auto name = sqlite::name_of(file);
    if (!name) return name.error();
    auto database = sqlite::open_snapshot(name->file);
    if (!database) return name->failed_to("open", database.error());
    return sqlite::BlobReader(*name, *std::move(database)).check_pages();
}

Result<> compact_sqlite(const std::filesystem::path& file) {
    const auto name = sqlite::name_of(file);
    if (!name) return name.error();
    const auto lock = sqlite::WriterLock::take(name->file);
    const auto save = lock ? sqlite::open_to_write(*name, {}) : lock.error();
    const Result<> done = save ? (*save)->compact() : save.error();
    return done ? done : name->failed_to("compact", done.error());
}

}  // namespace karst
