#pragma once

#include "core/background_job.hpp"
#include "persist/batch_codec.hpp"
#include "persist/batch_writer.hpp"

namespace karst::detail {

/// Keeps the latest batch that the storage lacks in a second storage, on a worker of its own. Each
/// batch holds all of the one before, so only what differs is written.
class Journal {
public:
    struct Outcome {
        Result<> written;
        SaveId save;  ///< None if the journal was emptied.
    };

    /// It is empty, as `replay_journal` leaves it.
    explicit Journal(Storage& storage) : storage_(storage) {}

    /// Has it hold this batch next, unless it has been given that one already.
    void put(std::shared_ptr<const SaveBatch> batch);
    /// The storage has all up to that save.
    void forget_through(SaveId save);

    /// Takes in a write that has ended, and begins the next. With no jobs it waits for all.
    std::vector<Outcome> update(JobSystem* jobs);

private:
    struct Written {
        std::shared_ptr<const void> source;
        Bytes start;
    };

    /// On the worker. Null empties it.
    Result<> write(const SaveBatch* batch);

    Storage& storage_;
    std::optional<std::shared_ptr<const SaveBatch>> next_;
    SaveId latest_;  ///< That it has been given. None once it is to be emptied.
    /// What it holds. None after a write that may or may not have landed.
    std::optional<std::map<std::string, Written>> contents_{std::in_place};
    std::optional<BackgroundJob<Outcome>> writing_;
};

/// Writes what an earlier run has left in the journal to the storage, and empties the journal.
/// What another world has changed meanwhile is kept. It reports both to the pager.
Result<> replay_journal(const SaveTarget& to, const std::string& shard, Pager& pager,
                        const Generators& generators);

inline const std::string pending_prefix = "pending/";

}  // namespace karst::detail
