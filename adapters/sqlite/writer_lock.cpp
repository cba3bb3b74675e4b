#include "writer_lock.hpp"

#include <cstdio>

#include "disk/atomic_file.hpp"

namespace karst::sqlite {
namespace {

Error in_use_elsewhere() {
    return {ErrorCode::in_use, "it is in use by another program; stop that one first"};
}

bool is_empty_file(const std::filesystem::path& file) {
    std::error_code failure;
    return is_regular_file(symlink_status(file, failure)) && file_size(file, failure) == 0;
}

}  // namespace

Result<Database> reserve(const std::filesystem::path& file) {
    auto database = Database::open(file, Database::Mode::existing);
    if (!database) return database;
    // SQLite falls back to reading without a word, and the first save would be the one to tell.
    if (database->is_read_only()) {
        return Error{ErrorCode::io, "it is read-only; Karst needs permission to write it"};
    }
    sqlite3_file* raw = database->raw_file();
    int status = raw->pMethods->xLock(raw, SQLITE_LOCK_SHARED);
    // A connection that closes has the file to itself for a moment.
    for (int waited = 0; status == SQLITE_BUSY && waited < busy_milliseconds;) {
        waited += sqlite3_sleep(10);
        status = raw->pMethods->xLock(raw, SQLITE_LOCK_SHARED);
    }
    if (status == SQLITE_OK) status = raw->pMethods->xLock(raw, SQLITE_LOCK_RESERVED);
    if (status == SQLITE_OK) return database;
    if (status == SQLITE_BUSY) return in_use_elsewhere();
    return Error{ErrorCode::io, std::string("it cannot be locked: ") + sqlite3_errstr(status)};
}

Result<std::unique_ptr<WriterLock>> WriterLock::take(const std::filesystem::path& save) {
    const std::filesystem::path file = beside(save, "-lock");
    const auto cannot_lock = [&](const Error& cause) {
        return Error{ErrorCode::io, "cannot write \"" + utf8(file) + "\": " + cause.message};
    };
    // Where SQLite cannot make a file, it goes on to read it, and reports only that it is missing.
    if (std::FILE* made = std::fopen(file.string().c_str(), "wx")) {
        std::fclose(made);
    } else if (errno != EEXIST) {
        return cannot_lock(disk::last_error());
    }
    if (!is_empty_file(file) && disk::is_taken(file))
        return std::make_unique<WriterLock>(file, std::nullopt);
    auto reserved = reserve(file);
    // A writer that was just leaving may have removed the file, and a lock on that excludes nobody.
    if (reserved ? reserved->has_moved() : !disk::is_taken(file)) return in_use_elsewhere();
    if (reserved) return std::make_unique<WriterLock>(file, *std::move(reserved));
    const Error& cause = reserved.error();
    return cause.code == ErrorCode::in_use ? cause : cannot_lock(cause);
}

WriterLock::~WriterLock() {
    // A file that stays behind, as after a crash, holds no lock and does no harm.
    std::error_code ignored;
    if (reserved_ && !is_lost() && is_empty_file(file_)) std::filesystem::remove(file_, ignored);
}

}  // namespace karst::sqlite
