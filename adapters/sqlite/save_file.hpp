#pragma once

#include <filesystem>

#include "database.hpp"

namespace karst::sqlite {

/// For a file that disk::write_atomically will sync, or else remove.
inline constexpr const char* draft_settings = "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF";

/// Makes a save with the table `blobs(key, value)`, unless the name is taken. The caller holds the
/// WriterLock.
Result<> start_save_file(const std::filesystem::path& file);

/// If the log beside it is another file's, this gives the new name of that. The caller holds the
/// WriterLock.
Result<std::optional<std::filesystem::path>> set_foreign_log_aside(
    const std::filesystem::path& file);

/// Within a transaction that writes. See next_commit_mark.
Result<> mark_commit(Database& database);

/// Opens a save for durable commits. Writes nothing to a file that it refuses.
Result<Database> open_save_file(const std::filesystem::path& file);

/// Opens a save that exists, in a read transaction that lasts as long as the connection.
Result<Database> open_snapshot(const std::filesystem::path& file);

/// Call it just before a connection closes, so that the log is not folded into the file.
void spare_on_close(Database& database, const std::filesystem::path& file);

}  // namespace karst::sqlite
