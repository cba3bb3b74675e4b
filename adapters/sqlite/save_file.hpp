#pragma once

#include <filesystem>

#include "database.hpp"

namespace karst::sqlite {

/// Opens a sound save, with the table `blobs(key, value)` and durable commits, or makes one where
/// there is no file. Writes nothing to a file that it refuses. The caller holds the WriterLock.
Result<Database> open_save_file(const std::filesystem::path& file);

}  // namespace karst::sqlite
