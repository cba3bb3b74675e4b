#pragma once

#include <filesystem>

#include "database.hpp"

namespace karst::sqlite {

/// Opens a save, with the table `blobs(key, value)` and durable commits, or makes one where
/// there is no file. Writes nothing to a file that it refuses. The caller holds the WriterLock.
Result<Database> open_save_file(const std::filesystem::path& file);

/// Opens a save that exists, in a read transaction that lasts as long as the connection.
Result<Database> open_snapshot(const std::filesystem::path& file);

/// Call it just before a connection closes, so that the log is not folded into the file.
void spare_on_close(Database& database, const std::filesystem::path& file);

}  // namespace karst::sqlite
