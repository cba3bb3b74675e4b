#include "writer_lock.hpp"

namespace karst::sqlite {

Result<WriterLock> WriterLock::take(const std::filesystem::path& save) {
    const std::filesystem::path file = beside(save, "-lock");
    const auto cannot_lock = [&](const Error& cause) {
        return Error{ErrorCode::io, "cannot write \"" + utf8(file) + "\": " + cause.message};
    };
    auto database = Database::open(file, Database::Mode::create);
    if (!database) return cannot_lock(database.error());
    if (database->is_read_only()) return cannot_lock({.message = "it is read-only"});

    const auto locked = database->execute("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE");
    const bool busy = sqlite3_errcode(database->handle()) == SQLITE_BUSY;
    // A writer that was just leaving may have removed the file, and a lock on that excludes nobody.
    int removed = 0;
    sqlite3_file_control(database->handle(), "main", SQLITE_FCNTL_HAS_MOVED, &removed);
    if (busy || removed != 0) {
        return Error{ErrorCode::in_use, "it is in use by another program; stop that one first"};
    }
    if (!locked) return cannot_lock(locked.error());
    return WriterLock(file, *std::move(database));
}

WriterLock::~WriterLock() {
    // A file that stays behind, as after a crash, holds no lock and does no harm.
    std::error_code ignored;
    if (database_.handle() != nullptr) std::filesystem::remove(file_, ignored);
}

}  // namespace karst::sqlite
