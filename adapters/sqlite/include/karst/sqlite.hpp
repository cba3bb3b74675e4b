#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include <karst/storage.hpp>

namespace karst {

/// Receives a line of text for the user, on any thread. It must not call the storage.
using SaveFileLog = std::function<void(std::string_view line)>;

/// Opens the save in `file`, or starts one if there is no such file. A file that is empty, cut off,
/// of another kind, in use by another writer or with a damaged log is refused and left as it is.
/// Damage further in is corrupt_data to the call that meets it, and from then on to every commit.
///
/// It starts one thread, which folds the log into an idle file. If the file is deleted, renamed or
/// replaced, all of the save is written again, and `log` is told where.
Result<std::unique_ptr<Storage>> open_sqlite(const std::filesystem::path& file,
                                             SaveFileLog log = {});

/// Opens a read-only view of the save as it is now, even while a program writes it.
Result<std::unique_ptr<Storage>> open_sqlite_snapshot(const std::filesystem::path& file);

/// Runs SQLite's integrity check on a save, and returns a line of text for each fault.
Result<std::vector<std::string>> check_sqlite(const std::filesystem::path& file);

/// Shrinks the file by the space of all that was erased. in_use while a writer has the save.
Result<> compact_sqlite(const std::filesystem::path& file);

}  // namespace karst
