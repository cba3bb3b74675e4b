#include <karst/sqlite.hpp>

#include <mutex>

#include "blob_reader.hpp"
#include "save_file.hpp"
#include "writer_lock.hpp"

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
    SqliteStorage(const SaveName& name, WriterLock lock, Database writer, Database reader)
        : name_(name),
          lock_(std::move(lock)),
          writer_(std::move(writer)),
          reader_(name, std::move(reader)) {}

    ~SqliteStorage() override {
        if (is_damaged()) spare_on_close(writer_, name_.file);
    }

    Result<std::optional<Bytes>> get(std::string_view key) override { return reader_.get(key); }
    Result<> scan(std::string_view prefix, const Visitor& visit) override {
        return reader_.scan(prefix, visit);
    }

    Result<> commit(std::span<const Write> writes, std::span<const Lease> leases) override {
        const std::lock_guard lock(writing_);
        if (Result<> held = leases_->commit({}, leases); !held) return held;
        if (is_damaged()) return name_.failed_to("write", damaged("a page cannot be read"));
        if (writes.empty()) return {};
        Result<> done = writer_.query("BEGIN IMMEDIATE", {});
        if (done) done = apply(writes);
        if (done) done = writer_.query("COMMIT", {});
        if (done) return done;
        // This fails only where SQLite has rolled back by itself.
        static_cast<void>(writer_.execute("ROLLBACK"));
        writer_met_damage_ = done.error().code == ErrorCode::corrupt_data;
        return name_.failed_to("write", done.error());
    }

    Result<Lease> acquire(std::string_view name) override { return leases_->acquire(name); }

    Result<> release(const Lease& lease) override {
        // A commit that has passed its check must land before the name has a new holder.
        const std::lock_guard lock(writing_);
        return leases_->release(lease);
    }

private:
    bool is_damaged() const { return writer_met_damage_ || reader_.met_damage(); }

    Result<> apply(std::span<const Write> writes) {
        constexpr const char* put =
            "INSERT INTO blobs VALUES (?1, ?2) ON CONFLICT (key) DO UPDATE SET value = ?2";
        constexpr const char* erase = "DELETE FROM blobs WHERE key = ?";
        for (const Write& write : writes) {
            const ByteView key = bytes_of(write.key);
            Result<> done =
                write.value ? writer_.query(put, {key, *write.value}) : writer_.query(erase, {key});
            if (!done) return done;
        }
        return {};
    }

    SaveName name_;
    // In this order, so that the writer closes last and folds the log in, and the lock outlasts it.
    WriterLock lock_;
    Database writer_;
    BlobReader reader_;
    std::mutex writing_;
    bool writer_met_damage_ = false;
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

}  // namespace
}  // namespace sqlite

Result<std::unique_ptr<Storage>> open_sqlite(const std::filesystem::path& file) {
    const auto name = sqlite::name_of(file);
    if (!name) return name.error();
    auto lock = sqlite::WriterLock::take(name->file);
    if (!lock) return name->failed_to("open", lock.error());
    auto writer = sqlite::open_save_file(name->file);
    if (!writer) return name->failed_to("open", writer.error());
    auto reader = sqlite::open_save_file(name->file);
    if (!reader) return name->failed_to("open", reader.error());
    return {std::make_unique<sqlite::SqliteStorage>(*name, *std::move(lock), *std::move(writer),
                                                    *std::move(reader))};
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

}  // namespace karst
