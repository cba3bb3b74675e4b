#include "save_file.hpp"

#include <array>
#include <cerrno>
#include <cstdint>
#include <fstream>

namespace karst::sqlite {
namespace {

namespace fs = std::filesystem;

constexpr std::uint32_t application_id = 0x4b525354;  // "KRST"
constexpr std::uint32_t schema_version = 1;

/// The start of a database, as SQLite's file format lays it out.
struct Header {
    static constexpr std::string_view magic{"SQLite format 3\0", 16};

    std::array<char, 100> bytes = {};

    std::uint32_t big_endian(std::size_t at, std::size_t size) const {
        std::uint32_t value = 0;
        for (std::size_t i = at; i < at + size; ++i) {
            value = value << 8 | static_cast<unsigned char>(bytes[i]);
        }
        return value;
    }
    std::uintmax_t file_size() const {
        return std::uintmax_t{big_endian(16, 2)} * big_endian(28, 4);
    }
    std::uint32_t user_version() const { return big_endian(60, 4); }
    std::uint32_t application() const { return big_endian(68, 4); }
};

Error corrupt(std::string cause) { return {ErrorCode::corrupt_data, std::move(cause)}; }

// Read without SQLite, which takes an empty file for a database, and folds the log into another
// program's database just by opening and closing it.
Result<> check_header(const fs::path& file) {
    std::error_code failure;
    const std::uintmax_t size = fs::file_size(file, failure);
    if (failure) return Error{ErrorCode::io, failure.message()};
    if (size == 0) return corrupt("it is empty; restore a backup, or remove it to start afresh");

    std::ifstream stream(file, std::ios::binary);
    if (!stream) return Error{ErrorCode::io, std::generic_category().message(errno)};
    Header header;
    stream.read(header.bytes.data(), std::ssize(header.bytes));
    const std::string_view start(header.bytes.data(), static_cast<std::size_t>(stream.gcount()));
    if (!Header::magic.starts_with(start.substr(0, Header::magic.size()))) {
        return corrupt("it is not a Karst save; name a save, or a file that does not exist yet");
    }

    // After a crash, the pages that the file lacks may be waiting in the log.
    const bool has_log = fs::file_size(beside(file, "-wal"), failure) > 0 && !failure;
    if (size < header.bytes.size() || (size < header.file_size() && !has_log)) {
        return corrupt("it is cut off after " + std::to_string(size) + " bytes; restore a backup");
    }
    if (header.application() != application_id) {
        return corrupt("it is another program's SQLite database, not a Karst save");
    }
    if (header.user_version() != schema_version) {
        return Error{ErrorCode::incompatible,
                     "its tables are of version " + std::to_string(header.user_version()) +
                         "; this Karst reads version " + std::to_string(schema_version)};
    }
    return {};
}

Result<> check_pages(Database& database) {
    auto check = database.prepare("PRAGMA integrity_check(1)");
    if (!check) return check.error();
    if (const int status = check->step(); status != SQLITE_ROW) return database.error(status);
    const ByteView bytes = check->column(0);
    std::string verdict(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    verdict.erase(0, verdict.rfind('\n') + 1);  // A line before the finding names the database.
    if (verdict != "ok") return corrupt("it is damaged (" + verdict + "); restore a backup");

    const auto table = database.prepare("SELECT key, value FROM blobs");
    if (!table) return table.error();
    return {};
}

Result<> write_tables(const fs::path& file) {
    auto database = Database::open(file, true);
    if (!database) return database.error();
    // The table has row ids, so that the search for a key never wades through a large value.
    const std::string sql =
        "PRAGMA journal_mode = OFF; PRAGMA synchronous = FULL; BEGIN;"
        "PRAGMA application_id = " +
        std::to_string(application_id) +
        ";"
        "PRAGMA user_version = " +
        std::to_string(schema_version) +
        ";"
        "CREATE TABLE blobs (key BLOB PRIMARY KEY NOT NULL, value BLOB NOT NULL); COMMIT";
    return database->execute(sql.c_str());
}

// Made under another name, so that a crash leaves a whole save or none. The new name is durable by
// the first commit, because SQLite syncs the folder when it starts a log.
Result<> create(const fs::path& file) {
    const fs::path draft = beside(file, "-new");
    std::error_code failure;
    // The log of a save that was deleted would be replayed into the new one.
    for (const char* suffix : {"-new", "-wal", "-shm", "-journal"}) {
        fs::remove(beside(file, suffix), failure);
        if (failure) return Error{ErrorCode::io, failure.message()};
    }
    Result<> made = write_tables(draft);
    if (made) fs::rename(draft, file, failure);
    if (failure) made = Error{ErrorCode::io, failure.message()};
    if (!made) fs::remove(draft, failure);
    return made;
}

void fold_log_on_close(Database& database, bool fold) {
    sqlite3_db_config(database.handle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, fold ? 0 : 1, nullptr);
}

}  // namespace

Result<Database> open_save_file(const fs::path& file) {
    std::error_code ignored;
    const bool is_new = fs::symlink_status(file, ignored).type() == fs::file_type::not_found;
    if (const auto ready = is_new ? create(file) : check_header(file); !ready) return ready.error();

    const bool had_log = fs::exists(beside(file, "-wal"), ignored);
    auto database = Database::open(file, false);
    if (!database) return database;
    // Long enough to outlast the moments for which a backup needs the file to itself.
    sqlite3_busy_timeout(database->handle(), 2000);
    fold_log_on_close(*database, !had_log);
    if (const auto sound = check_pages(*database); !sound) return sound.error();
    fold_log_on_close(*database, true);

    // With less than FULL, a commit to the log syncs nothing.
    const auto durable = database->execute(
        "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA journal_mode = WAL");
    if (!durable) return durable.error();
    return database;
}

}  // namespace karst::sqlite
