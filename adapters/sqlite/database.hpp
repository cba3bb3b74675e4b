#pragma once

#include <sqlite3.h>

#include <filesystem>
#include <memory>
#include <string>

#include <karst/storage.hpp>

namespace karst::sqlite {

std::string utf8(const std::filesystem::path& path);

/// `file` with `suffix` at the end of its name, as SQLite names a database's companions.
std::filesystem::path beside(std::filesystem::path file, const char* suffix);

/// A prepared statement. Calls give SQLite's own status codes.
class Statement {
public:
    explicit Statement(sqlite3_stmt* handle) : handle_(handle, &sqlite3_finalize) {}

    /// Starts the statement anew with these parameters, which must outlive its last step.
    int start(std::initializer_list<ByteView> blobs);
    int step() { return sqlite3_step(handle_.get()); }
    /// Valid until the next step.
    ByteView column(int index) const;

private:
    std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
};

/// One connection. Its errors give the cause only; the caller knows what to call the file.
class Database {
public:
    /// `file` is absolute, so that SQLite cannot take it for a URI or for ":memory:".
    static Result<Database> open(const std::filesystem::path& file, bool create);

    Result<> execute(const char* sql);
    Result<Statement> prepare(const char* sql);
    /// Explains a status that this connection has just given.
    Error error(int status) const;

    sqlite3* handle() const { return handle_.get(); }

private:
    explicit Database(sqlite3* handle) : handle_(handle, &sqlite3_close_v2) {}

    std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

}  // namespace karst::sqlite
