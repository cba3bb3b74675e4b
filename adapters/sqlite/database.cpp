#include "database.hpp"

#include <system_error>

namespace karst::sqlite {

std::string utf8(const std::filesystem::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

std::filesystem::path beside(std::filesystem::path file, const char* suffix) {
    return file += suffix;
}

int Statement::start(std::initializer_list<ByteView> blobs) {
    sqlite3_reset(handle_.get());
    int index = 0;
    for (const ByteView blob : blobs) {
        // An empty span may have a null pointer, which SQLite would bind as NULL.
        const void* data = blob.empty() ? static_cast<const void*>("") : blob.data();
        const int status = sqlite3_bind_blob64(handle_.get(), ++index, data, blob.size(), nullptr);
        if (status != SQLITE_OK) return status;
    }
    return step();
}

ByteView Statement::column(int index) const {
    const auto* data = static_cast<const std::byte*>(sqlite3_column_blob(handle_.get(), index));
    return {data, static_cast<std::size_t>(sqlite3_column_bytes(handle_.get(), index))};
}

Result<Database> Database::open(const std::filesystem::path& file, bool create) {
    assert(file.is_absolute());
    sqlite3* handle = nullptr;
    const int flags = SQLITE_OPEN_READWRITE | (create ? SQLITE_OPEN_CREATE : 0);
    const int status = sqlite3_open_v2(utf8(file).c_str(), &handle, flags, nullptr);
    Database database(handle);
    if (status != SQLITE_OK) return database.error(status);
    // SQLite falls back to reading without a word, and the first save would be the one to tell.
    if (sqlite3_db_readonly(handle, "main") == 1) {
        return Error{ErrorCode::io, "it is read-only; Karst needs permission to write it"};
    }
    return database;
}

Result<> Database::execute(const char* sql) {
    const int status = sqlite3_exec(handle(), sql, nullptr, nullptr, nullptr);
    if (status != SQLITE_OK) return error(status);
    return {};
}

Result<Statement> Database::prepare(const char* sql) {
    sqlite3_stmt* statement = nullptr;
    const int status = sqlite3_prepare_v2(handle(), sql, -1, &statement, nullptr);
    if (status != SQLITE_OK) return error(status);
    return Statement(statement);
}

Error Database::error(int status) const {
    std::string cause = sqlite3_errmsg(handle());
    switch (status) {
        case SQLITE_ERROR:  // The statements are fixed, so it is the file's tables that are wrong.
        case SQLITE_CORRUPT:
        case SQLITE_NOTADB:
            return {ErrorCode::corrupt_data, "it is damaged (" + cause + "); restore a backup"};
        case SQLITE_TOOBIG:
            return {ErrorCode::too_large,
                    "a value is longer than SQLite's limit of " +
                        std::to_string(sqlite3_limit(handle(), SQLITE_LIMIT_LENGTH, -1)) +
                        " bytes"};
        case SQLITE_CANTOPEN:
        case SQLITE_IOERR:
            if (const int number = sqlite3_system_errno(handle())) {
                cause += " (" + std::system_category().message(number) + ")";
            }
            return {ErrorCode::io, cause};
        default: return {ErrorCode::io, cause};
    }
}

}  // namespace karst::sqlite
