#pragma once

#include "persist/batch_writer.hpp"

// Changes that would overwrite another world's are never dropped: they are kept under a number
// until an operator imports or prunes them.
namespace karst::detail {

/// What the keys of those with that number begin with.
std::string kept_key(std::uint32_t number);

/// Puts them into the journal, or failing that into the storage, and says where for a message.
/// Keeping the same changes again adds nothing.
Result<std::string> keep(const SaveTarget& to, const SaveBatch& changes, const std::string& reason);

SaveEvent kept_event(const std::string& volume, const std::string& reason,
                     const std::string& place);
SaveEvent conflict_event(const std::string& key, const SharedBytes& value,
                         const std::string& place);

}  // namespace karst::detail
