#pragma once

#include <karst/sqlite.hpp>

#include "game/save_place.hpp"

// The SQLite files in the user's state folder that take a world's changes while its save cannot.
namespace karst::game {

struct Journal {
    std::unique_ptr<Storage> storage;
    std::filesystem::path file;
};

/// That of one shard of a save which is open. For a file save it is on the disk only while it holds
/// something, and is null if there is no state folder. It takes over the unsaved changes of a file
/// that had another path.
Result<Journal> open_journal(const SavePlace& save, Storage& storage, std::string_view shard,
                             const SaveFileLog& log);

/// One that `find_journals` has given. It is removed at the end if it is a file save's, and empty.
Result<Journal> open_journal(const SavePlace& save, const std::filesystem::path& file);

/// Those of all shards of a save that are on this machine.
Result<std::vector<std::filesystem::path>> find_journals(const SavePlace& save);

/// Whether it holds changes that the next start will write to the save.
bool is_pending(const std::filesystem::path& journal);

}  // namespace karst::game
