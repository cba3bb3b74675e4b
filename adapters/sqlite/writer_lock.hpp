#pragma once

#include <filesystem>

#include "database.hpp"

namespace karst::sqlite {

/// Keeps every other writer away from a save, in this process or another, while it lives.
///
/// It locks a file beside the save, because a lock on the save itself would shut out backups too.
/// That file is an empty database, which makes the locking SQLite's work on every platform.
class WriterLock {
public:
    static Result<WriterLock> take(const std::filesystem::path& save);
    WriterLock(WriterLock&&) noexcept = default;
    ~WriterLock();

private:
    WriterLock(std::filesystem::path file, Database database)
        : file_(std::move(file)), database_(std::move(database)) {}

    std::filesystem::path file_;
    Database database_;
};

}  // namespace karst::sqlite
