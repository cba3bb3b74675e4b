#include "database.hpp"

#include <system_error>

namespace karst::sqlite {
namespace {

std::string unchanging_uri(const std::filesystem::path& file) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string uri = "file:";
    for (const char8_t letter : file.generic_u8string()) {
        uri += {'%', digits[letter >> 4], digits[letter & 15]};
    }
    return uri + "?immutable=1";
}

int bind(sqlite3_stmt* statement, std::initializer_list<ByteView> blobs) {
    int index = 0;
    for (const ByteView blob : blobs) {
        // An empty span may have a null pointer, which SQLite would bind as NULL.
        const void* data = blob.empty() ? static_cast<const void*>("") : blob.data();
        const int status = sqlite3_bind_blob64(statement, ++index, data, blob.size(), nullptr);
        if (status != SQLITE_OK) return status;
    }
    return SQLITE_OK;
}

}  // namespace

std::string utf8(const std::filesystem::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

std::filesystem::path beside(std::filesystem::path file, std::string_view suffix) {
    return file += suffix;
}

ByteView Row::bytes(int column) const {
    const auto* data = static_cast<const std::byte*>(sqlite3_column_blob(statement_, column));
    return {data, static_cast<std::size_t>(sqlite3_column_bytes(statement_, column))};
}

std::string_view Row::text(int column) const {
    const ByteView view = bytes(column);
    return {reinterpret_cast<const char*>(view.data()), view.size()};
}

Error damaged(std::string_view finding) {
    return {ErrorCode::corrupt_data,
            "it is damaged (" + std::string(finding) +
                "); salvage it with `karst save copy`, or restore a backup"};
}

Result<Database> Database::open(const std::filesystem::path& file, Mode mode) {
    assert(file.is_absolute() || file.empty());
    int flags = SQLITE_OPEN_READWRITE | (mode == Mode::create ? SQLITE_OPEN_CREATE : 0);
    if (mode == Mode::unchanging) flags = SQLITE_OPEN_READONLY | SQLITE_OPEN_URI;
    const std::string name = mode == Mode::unchanging ? unchanging_uri(file) : utf8(file);
    sqlite3* handle = nullptr;
    const int status = sqlite3_open_v2(name.c_str(), &handle, flags, nullptr);
    Database database(handle);
    if (status != SQLITE_OK) return database.error(status);
    return database;
}

Result<> Database::execute(const char* sql) {
    const int status = sqlite3_exec(handle(), sql, nullptr, nullptr, nullptr);
    if (status != SQLITE_OK) return error(status);
    return {};
}

Result<> Database::query(const char* sql, std::initializer_list<ByteView> blobs,
                         const RowVisitor& visit) {
    Statement& kept = statements_.try_emplace(sql, nullptr, &sqlite3_finalize).first->second;
    sqlite3_stmt* statement = kept.get();
    if (statement == nullptr) {
        const int status = sqlite3_prepare_v2(handle(), sql, -1, &statement, nullptr);
        if (status != SQLITE_OK) return error(status);
        kept.reset(statement);
    }
    // A statement that is not reset would keep the connection in the past.
    const Statement running(statement, &sqlite3_reset);
    int status = bind(statement, blobs);
    if (status != SQLITE_OK) return error(status);
    while ((status = sqlite3_step(statement)) == SQLITE_ROW) {
        if (!visit || !visit(Row(statement))) return {};
    }
    if (status != SQLITE_DONE) return error(status);
    return {};
}

bool Database::has_moved() const {
    int moved = 0;
    sqlite3_file_control(handle(), "main", SQLITE_FCNTL_HAS_MOVED, &moved);
    return moved != 0;
}

sqlite3_file* Database::raw_file() const {
    sqlite3_file* file = nullptr;
    sqlite3_file_control(handle(), "main", SQLITE_FCNTL_FILE_POINTER, &file);
    return file;
}

sqlite3_file* Database::raw_log() const {
    sqlite3_file* log = nullptr;
    sqlite3_file_control(handle(), "main", SQLITE_FCNTL_JOURNAL_POINTER, &log);
    return log != nullptr && log->pMethods != nullptr ? log : nullptr;
}

// The connection notes none for a commit or a checkpoint that fails, but the file does.
int Database::system_error(int status) const {
    if (status == SQLITE_IOERR) {
        for (sqlite3_file* file : {raw_log(), raw_file()}) {
            int number = 0;
            if (file != nullptr && file->pMethods != nullptr)
                file->pMethods->xFileControl(file, SQLITE_FCNTL_LAST_ERRNO, &number);
            if (number != 0) return number;
        }
    }
    return sqlite3_system_errno(handle());
}

Error Database::error(int status) const {
    std::string cause = sqlite3_errmsg(handle());
    switch (status) {
        case SQLITE_ERROR:  // The statements are fixed, so it is the file's tables that are wrong.
        case SQLITE_CORRUPT:
        case SQLITE_CONSTRAINT:
        case SQLITE_NOTADB: return damaged(cause);
        case SQLITE_TOOBIG:
            return {ErrorCode::too_large,
                    "a value is longer than SQLite's limit of " +
                        std::to_string(sqlite3_limit(handle(), SQLITE_LIMIT_LENGTH, -1)) +
                        " bytes"};
        case SQLITE_CANTOPEN:
        case SQLITE_IOERR:
            if (const int number = system_error(status)) {
                cause += " (" + std::system_category().message(number) + ")";
            }
            return {ErrorCode::io, cause};
        default: return {ErrorCode::io, cause};
    }
}

}  // namespace karst::sqlite
