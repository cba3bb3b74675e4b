#pragma once

#include <sqlite3.h>

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include <karst/storage.hpp>

namespace karst::sqlite {

/// Long enough to outlast the moments for which another program needs a file to itself.
inline constexpr int busy_milliseconds = 2000;

std::string utf8(const std::filesystem::path& path);

/// `file` with `suffix` at the end of its name, as SQLite names a database's companions.
std::filesystem::path beside(std::filesystem::path file, std::string_view suffix);

inline ByteView bytes_of(std::string_view text) { return std::as_bytes(std::span(text)); }

/// Valid until its visitor returns.
class Row {
public:
    explicit Row(sqlite3_stmt* statement) : statement_(statement) {}

    ByteView bytes(int column) const;
    std::string_view text(int column) const;

private:
    sqlite3_stmt* statement_;
};

/// corrupt_data, with what the user can do about it.
Error damaged(std::string_view finding);

/// One connection, for one thread at a time. Its errors give the cause only; the caller knows what
/// to call the file.
class Database {
public:
    /// `unchanging` reads a file that nobody writes, and so needs no companion files.
    enum class Mode { create, existing, unchanging };
    /// Gives whether it wants another row.
    using RowVisitor = std::function<bool(const Row&)>;

    /// `file` is absolute, so that SQLite cannot take it for a URI or for ":memory:". If it is
    /// empty, the database is a temporary one.
    static Result<Database> open(const std::filesystem::path& file, Mode mode);

    Result<> execute(const char* sql);
    /// Runs one statement, which is a string literal and is prepared only the first time.
    Result<> query(const char* sql, std::initializer_list<ByteView> blobs,
                   const RowVisitor& visit = {});
    /// Explains a status that this connection has just given.
    Error error(int status) const;

    sqlite3* handle() const { return handle_.get(); }
    bool is_read_only() const { return sqlite3_db_readonly(handle(), "main") == 1; }
    /// Whether its name no longer leads to the file that it has open.
    bool has_moved() const;
    /// SQLite's own handle. Closing any other would drop the locks that this process has on the
    /// file.
    sqlite3_file* raw_file() const;
    /// Null unless a log or a rollback journal is open.
    sqlite3_file* raw_log() const;

private:
    using Statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

    explicit Database(sqlite3* handle) : handle_(handle, &sqlite3_close_v2) {}

    int system_error(int status) const;

    std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
    std::map<const char*, Statement> statements_;
};

}  // namespace karst::sqlite
