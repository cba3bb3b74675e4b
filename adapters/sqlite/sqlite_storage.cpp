#include <karst/sqlite.hpp>

#include "database.hpp"
#include "save_file.hpp"
#include "writer_lock.hpp"

namespace karst {
namespace sqlite {
namespace {

ByteView bytes_of(std::string_view text) { return std::as_bytes(std::span(text)); }

Error failed_to(std::string_view verb, const std::string& name, const Error& cause) {
    return {cause.code,
            "cannot " + std::string(verb) + " the save \"" + name + "\": " + cause.message};
}

class SqliteStorage final : public Storage {
public:
    SqliteStorage(std::string name, WriterLock lock, Database database)
        : name_(std::move(name)), lock_(std::move(lock)), database_(std::move(database)) {}

    Result<std::optional<Bytes>> get(std::string_view key) override {
        auto select = database_.prepare("SELECT value FROM blobs WHERE key = ?");
        if (!select) return failed_to("read", name_, select.error());
        const int status = select->start({bytes_of(key)});
        if (status == SQLITE_DONE) return std::optional<Bytes>();
        if (status != SQLITE_ROW) return failed_to("read", name_, database_.error(status));
        const ByteView value = select->column(0);
        return std::optional(Bytes(value.begin(), value.end()));
    }

    Result<> scan(std::string_view prefix, const Visitor& visit) override {
        auto select = database_.prepare("SELECT key, value FROM blobs WHERE key >= ? ORDER BY key");
        if (!select) return failed_to("read", name_, select.error());
        int status = select->start({bytes_of(prefix)});
        for (; status == SQLITE_ROW; status = select->step()) {
            const ByteView key_bytes = select->column(0);
            const std::string_view key(reinterpret_cast<const char*>(key_bytes.data()),
                                       key_bytes.size());
            if (!key.starts_with(prefix)) return {};
            if (auto visited = visit(key, select->column(1)); !visited) return visited;
        }
        if (status != SQLITE_DONE) return failed_to("read", name_, database_.error(status));
        return {};
    }

    Result<> commit(std::span<const Write> writes) override {
        Result<> done = database_.execute("BEGIN IMMEDIATE");
        if (done) done = apply(writes);
        if (done) done = database_.execute("COMMIT");
        if (done) return done;
        // This fails only where SQLite has rolled back by itself.
        static_cast<void>(database_.execute("ROLLBACK"));
        return failed_to("write", name_, done.error());
    }

private:
    Result<> apply(std::span<const Write> writes) {
        auto put = database_.prepare(
            "INSERT INTO blobs VALUES (?1, ?2) ON CONFLICT (key) DO UPDATE SET value = ?2");
        if (!put) return put.error();
        auto erase = database_.prepare("DELETE FROM blobs WHERE key = ?");
        if (!erase) return erase.error();
        for (const Write& write : writes) {
            const ByteView key = bytes_of(write.key);
            const int status = write.value ? put->start({key, *write.value}) : erase->start({key});
            if (status != SQLITE_DONE) return database_.error(status);
        }
        return {};
    }

    std::string name_;
    WriterLock lock_;  // Declared first, so that it is held until the database has closed.
    Database database_;
};

/// One absolute name for a save however it is reached, so that all writers meet at the same lock.
Result<std::filesystem::path> locate(const std::filesystem::path& file) {
    namespace fs = std::filesystem;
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

}  // namespace
}  // namespace sqlite

Result<std::unique_ptr<Storage>> open_sqlite(const std::filesystem::path& file) {
    const std::string name = sqlite::utf8(file);
    const auto full = sqlite::locate(file);
    if (!full) return sqlite::failed_to("open", name, full.error());
    auto lock = sqlite::WriterLock::take(*full);
    if (!lock) return sqlite::failed_to("open", name, lock.error());
    auto database = sqlite::open_save_file(*full);
    if (!database) return sqlite::failed_to("open", name, database.error());
    return {std::make_unique<sqlite::SqliteStorage>(name, *std::move(lock), *std::move(database))};
}

}  // namespace karst
