#pragma once

#include <filesystem>
#include <memory>

#include <karst/storage.hpp>

namespace karst {

/// Opens the save in `file`, or starts one if there is no such file. A file that is empty, cut off,
/// of another kind, in use by another writer or with a damaged log is refused and left as it is.
/// Damage further in is corrupt_data to the call that meets it, and from then on to every commit.
Result<std::unique_ptr<Storage>> open_sqlite(const std::filesystem::path& file);

/// The save as it is at this moment, for reading only, even while a program writes it.
Result<std::unique_ptr<Storage>> open_sqlite_snapshot(const std::filesystem::path& file);

/// Reads every page of such a snapshot, and gives a line for each fault in SQLite's own structure.
Result<std::vector<std::string>> check_sqlite(const std::filesystem::path& file);

}  // namespace karst
