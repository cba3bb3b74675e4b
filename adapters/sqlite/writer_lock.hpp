#pragma once

#include <filesystem>

#include "database.hpp"

namespace karst::sqlite {

/// Opens a file only to hold SQLite's RESERVED lock on it, which one connection at a time can have,
/// in this process or another. It hinders no reader, and with a write-ahead log no commit. in_use
/// if another has it.
Result<Database> reserve(const std::filesystem::path& file);

/// Keeps every other writer away from a save's name while it lives, also when no file has that
/// name. It reserves the empty file FILE-lock.
class WriterLock {
public:
    static Result<std::unique_ptr<WriterLock>> take(const std::filesystem::path& save);
    WriterLock(std::filesystem::path file, std::optional<Database> reserved)
        : file_(std::move(file)), reserved_(std::move(reserved)) {}
    ~WriterLock();

    /// Whether its file has been deleted or replaced, so that it excludes nobody.
    bool is_lost() const { return reserved_ && reserved_->has_moved(); }

private:
    std::filesystem::path file_;
    /// None if the name is that of a file of the user's. The lock on the save itself remains.
    std::optional<Database> reserved_;
};

}  // namespace karst::sqlite
