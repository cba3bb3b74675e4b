#pragma once

#include <array>

#include "database.hpp"

namespace karst::sqlite {

/// Notices when something other than SQLite writes into an open database, as `cp` onto it does.
/// SQLite would go on from the pages in its cache, and ruin the new content.
class OverwriteCheck {
public:
    /// `database` has a write-ahead log, and has been read.
    OverwriteCheck(const Database& database, std::filesystem::path file);

    /// Call it before each write to the database, and again after it.
    bool is_overwritten();

private:
    /// From the log's index. Every checkpoint changes them, whichever program makes it.
    struct Checkpoints {
        std::array<std::uint32_t, 2> salt = {};
        std::uint32_t frames_done = 0, frames_begun = 0;

        bool operator==(const Checkpoints&) const = default;
    };

    Checkpoints checkpoints() const;
    std::filesystem::file_time_type time_written() const;
    /// A hash of the file's size and of blocks from all over it.
    std::size_t sample() const;

    sqlite3_file* raw_;
    std::filesystem::path file_;
    Checkpoints checkpoints_;
    std::filesystem::file_time_type written_;
    std::size_t sample_;
};

}  // namespace karst::sqlite
