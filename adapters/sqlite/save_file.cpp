#include "save_file.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>

#include "disk/atomic_file.hpp"
#include "log_check.hpp"
#include "side_files.hpp"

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
    std::uint32_t commit_mark() const { return big_endian(commit_mark_offset, 4); }
    std::uint32_t user_version() const { return big_endian(60, 4); }
    std::uint32_t application() const { return big_endian(68, 4); }
};

Error corrupt(std::string cause) { return {ErrorCode::corrupt_data, std::move(cause)}; }

/// Zeros stand for what a short file lacks.
Result<Header> read_header(const Database& database) {
    sqlite3_file* raw = database.raw_file();
    Header header;
    const int status = raw->pMethods->xRead(raw, header.bytes.data(), header.bytes.size(), 0);
    if (status == SQLITE_OK || status == SQLITE_IOERR_SHORT_READ) return header;
    return Error{ErrorCode::io, sqlite3_errstr(status)};
}

/// As a crash leaves it, if the file is then replaced. Any other fault is left for `connect`.
bool has_foreign_log(const fs::path& file) {
    if (!has_log(file) || !check_log(beside(file, "-wal"))) return false;
    const auto database = Database::open(file, Database::Mode::existing);
    const Result<Header> header = database ? read_header(*database) : database.error();
    if (!header || header->application() != application_id ||
        is_log_of(beside(file, "-wal"), header->commit_mark()))
        return false;
    // A writer may have folded its log in meanwhile, and begun the next.
    const Result<Header> again = read_header(*database);
    return again && again->commit_mark() == header->commit_mark();
}

// Before any statement, since SQLite takes an empty file for a database, and folds the log into
// another program's database just by reading and closing it.
Result<> check_header(Database& database, const fs::path& file) {
    std::error_code failure;
    const std::uintmax_t size = fs::file_size(file, failure);
    if (failure) return Error{ErrorCode::io, failure.message()};
    if (size == 0) return corrupt("it is empty; restore a backup, or remove it to start afresh");

    const Result<Header> read = read_header(database);
    if (!read) return read.error();
    const Header& header = *read;
    const std::string_view start(header.bytes.data(),
                                 std::min<std::uintmax_t>(size, header.bytes.size()));
    if (!Header::magic.starts_with(start.substr(0, Header::magic.size()))) {
        return corrupt("it is not a Karst save; name a save, or a file that does not exist yet");
    }

    // After a crash, the pages that the file lacks may be waiting in the log.
    if (size < header.bytes.size() || (size < header.file_size() && !has_log(file))) {
        return corrupt("it is cut off after " + std::to_string(size) +
                       " bytes; if it was moved after a crash, move its -wal file too, or else "
                       "restore a backup");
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

Result<> write_tables(const fs::path& file) {
    auto database = Database::open(file, Database::Mode::create);
    if (!database) return database.error();
    // The table has row ids, so that the search for a key never wades through a large value.
    const std::string sql =
        std::string(draft_settings) +
        "; BEGIN; PRAGMA application_id = " + std::to_string(application_id) +
        ";"
        "PRAGMA user_version = " +
        std::to_string(schema_version) +
        ";"
        "CREATE TABLE blobs (key BLOB PRIMARY KEY NOT NULL, value BLOB NOT NULL); COMMIT;"
        "PRAGMA journal_mode = WAL";
    return database->execute(sql.c_str());
}

Result<Database> connect(const fs::path& file, Database::Mode mode) {
    auto database = Database::open(file, mode);
    if (!database) return database;
    if (const auto sound = check_header(*database, file); !sound) return sound.error();
    if (const auto own = check_companions(file); !own) return own.error();
    if (const auto sound = check_log(beside(file, "-wal")); !sound) return sound.error();
    sqlite3_busy_timeout(database->handle(), busy_milliseconds);
    return database;
}

/// Runs `sql`, and then makes the connection's first read.
Result<Database> start(Database database, const fs::path& file, const char* sql) {
    Result<> ready = database.execute("PRAGMA cell_size_check = ON");
    if (ready) ready = database.execute(sql);
    if (ready) ready = database.query("SELECT key, value FROM blobs LIMIT 0", {});
    if (ready) return database;
    spare_on_close(database, file);
    return ready.error();
}

// A killed writer's last commit may be whole in the system's cache alone. If a power cut tore it
// after another had begun, that would look like damage.
Result<> sync_log(Database& database) {
    sqlite3_file* log = database.raw_log();
    if (log == nullptr) return {};
    const int status = log->pMethods->xSync(log, SQLITE_SYNC_FULL);
    if (status != SQLITE_OK) return Error{ErrorCode::io, sqlite3_errstr(status)};
    return {};
}

}  // namespace

Result<> start_save_file(const fs::path& file) {
    if (disk::is_taken(file)) return {};
    if (Result<> cleared = set_companions_aside(file); !cleared) return cleared;
    return disk::write_atomically(file, disk::IfExists::refuse, write_tables);
}

Result<std::optional<fs::path>> set_foreign_log_aside(const fs::path& file) {
    if (!has_foreign_log(file)) return std::optional<fs::path>();
    const fs::path orphan = beside(free_save_name(file, ".orphan"), "-wal");
    if (Result<> moved = set_companions_aside(file); !moved) return moved.error();
    return std::optional(orphan);
}

Result<> mark_commit(Database& database) {
    std::int32_t last = 0;
    const auto take = [&](const Row& row) {
        const std::string_view text = row.text(0);
        std::from_chars(text.data(), text.data() + text.size(), last);
        return false;
    };
    if (Result<> read = database.query("PRAGMA schema_version", {}, take); !read) return read;
    const auto next = static_cast<std::int32_t>(next_commit_mark(static_cast<std::uint32_t>(last)));
    return database.execute(("PRAGMA schema_version = " + std::to_string(next)).c_str());
}

Result<Database> open_save_file(const fs::path& file) {
    auto database = connect(file, Database::Mode::existing);
    if (!database) return database;
    // With less than FULL, a commit to the log syncs nothing.
    database = start(*std::move(database), file,
                     "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA journal_mode = WAL");
    if (!database || !has_log(file)) return database;
    if (const auto synced = sync_log(*database); !synced) return synced.error();
    return database;
}

Result<Database> open_snapshot(const fs::path& file) {
    std::error_code failure;
    if (!fs::exists(file, failure) && !failure) {
        return Error{ErrorCode::not_found, "there is no such file"};
    }
    // SQLite's read-only mode would make a log, and leave it behind.
    auto database = connect(
        file, has_foreign_log(file) ? Database::Mode::unchanging : Database::Mode::existing);
    if (database && database->is_read_only() && !fs::exists(beside(file, "-wal"), failure)) {
        database = connect(file, Database::Mode::unchanging);
    }
    if (!database) return database;
    return start(*std::move(database), file, "PRAGMA query_only = ON; BEGIN");
}

void spare_on_close(Database& database, const fs::path& file) {
    const int keep_log = has_log(file) ? 1 : 0;
    sqlite3_db_config(database.handle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, keep_log, nullptr);
}

}  // namespace karst::sqlite
