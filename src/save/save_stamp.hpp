#pragma once

#include "save/format.hpp"

namespace karst::detail {

/// Names one save of one run of a shard. Each commit stores its own, and by that a later run tells
/// whether its journal is newer than the storage.
struct SaveStamp {
    std::string shard;
    std::uint64_t run = 0;   ///< 0: there has been none.
    std::uint64_t save = 0;  ///< Counts up in a run that has a journal.
};

Storage::Write mark_write(const SaveStamp& mark);
/// One that is damaged counts as none.
Result<SaveStamp> read_mark(Storage& storage, const std::string& shard);

/// The run that follows. With `is_unique` it also differs from any other that follows the same one,
/// and without it a save has the same bytes on every machine.
std::uint64_t next_run(const SaveStamp& last, bool is_unique);

}  // namespace karst::detail
