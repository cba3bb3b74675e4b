#pragma once

#include "persist/chunk_writer.hpp"
#include "save/leases.hpp"

// One save, as a worker does it, or a series of updates.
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
class BatchWriter {
public:
    /// Both must outlast it.
    BatchWriter(const SaveTarget& to, const SaveBatch& batch) : to_(to), batch_(batch) {}

    /// Does some of the work, and writes nothing. Gives whether only the commit is left.
    bool work(const Deadline& deadline);
    /// Does the rest.
    SaveOutcome finish();

private:
    Result<> begin();
    Result<> begin_volume(const SaveBatch::Volume& volume);
    void end_edits(const SaveBatch::Volume& volume);

    const SaveTarget& to_;
    const SaveBatch& batch_;
    StagedStorage staged_{to_.storage()};
    std::optional<Pager> pager_;  ///< Once it has begun.
    std::vector<Storage::Lease> leases_;
    std::vector<Storage::Write> writes_;
    SaveOutcome receipt_;
    std::size_t volumes_begun_ = 0;
    std::optional<ChunkWriter> chunks_;  ///< Of the last of those, until it is done.
};

inline SaveOutcome write_batch(const SaveTarget& to, const SaveBatch& batch) {
    return BatchWriter(to, batch).finish();
}

}  // namespace karst::detail
