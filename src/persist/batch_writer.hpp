#pragma once

#include "persist/save_batch.hpp"
#include "save/leases.hpp"

// One save, as a worker does it.
namespace karst::detail {

/// Where a world's changes go.
struct SaveTarget {
    Leases& leases;
    Storage* journal = nullptr;
    std::string journal_name;

    Storage& storage() const { return leases.storage(); }
};

struct SaveOutcome {
    Result<> outcome;
    std::vector<std::vector<IndexNote>> notes;  ///< For each of the batch's volumes.
    std::vector<SaveEvent> events;
    std::vector<std::string> lost;  ///< Leases that another world has. Nothing was written.
    /// The game's keys that another shard has written. Their values are kept, whatever the outcome.
    std::vector<std::string> conflicts;
    std::string kept_in;  ///< Where those are, for a message.
};

/// Takes the leases that it lacks, encodes the batch, brings the indexes and the coarse levels up
/// to it, and commits it all. It starts from what the storage holds, so it is safe to repeat after
/// any failure.
SaveOutcome write_batch(const SaveTarget& to, const SaveBatch& batch);

}  // namespace karst::detail
