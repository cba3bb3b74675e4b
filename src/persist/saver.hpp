#pragma once

#include "core/deadline.hpp"
#include "persist/change_tracker.hpp"
#include "persist/game_data.hpp"
#include "persist/journal.hpp"
#include "persist/shard_records.hpp"

namespace karst::detail {

/// Decides when a world's changes go to the storage, and to the journal while that fails. One save
/// is under way at a time, so none lands on a newer one.
///
/// A game pays for an edit when it reads the events of the next update. So a background save takes
/// the ground as an update publishes it, waits a frame for the game's data, and only then begins.
class Saver {
public:
    /// A storage that is not durable only takes what memory has no room for, a little at a time.
    Saver(VolumeSet& volumes, const SaveOptions& options, bool is_durable);

    /// Checks the format and replays the journal. It comes before any volume is read.
    Result<> open();
    /// Saves what is left, while all parts of the world are still there.
    void close();

    bool is_durable() const { return is_durable_; }
    Leases& leases() { return leases_; }
    ChangeTracker& tracker() { return tracker_; }
    ShardRecords& records() { return records_; }
    /// Differs from that of every other run that has saved to the storage.
    std::uint64_t run() const { return mark_.run; }

    Result<> set_data(std::string_view key, std::optional<Bytes> value);
    Result<std::optional<Bytes>> data(std::string_view key) const { return data_.get(key); }
    void set_record(const std::string& key, std::optional<Bytes> value);
    /// See ShardRecords::write.
    void write_record(const std::string& key, LazyBytes value);
    const std::string& shard() const { return mark_.shard; }
    /// The game is reading the events, so what it sets before its next edit pays for them.
    void note_events_read() { is_paying_ = true; }
    /// A call of the game's is over. A snapshot that was taken within one would have half of it.
    void end_call();

    /// First in an update: begins the save that has waited for the game. With no workers, a save
    /// goes on for about so many seconds in each update.
    void begin_update(double budget);
    /// Last in an update: takes in what has ended, and takes a snapshot if one is due.
    /// `is_pressed` says that memory is short.
    void end_update(double seconds, bool is_pressed);
    SaveId save_soon();
    Result<> save();
    /// Until no worker writes to the storage.
    void wait();
    bool has_changes() const;
    /// Whether a change will be in the storage within seconds.
    bool will_save_soon() const;
    std::size_t unsaved_chunks() const { return tracker_.unsaved_chunks(); }
    /// For an edit, when more than so many chunks are unsaved: waits for the save under way, or
    /// fails if it may not. It begins no durable save, so it may succeed and leave more.
    Result<> catch_up(std::size_t most_chunks);

private:
    /// Runs out by the world's clock or the real one.
    struct Timer {
        double seconds_left = 0;
        Deadline deadline{seconds_left};

        bool is_over() const { return seconds_left <= 0 || deadline.passed(); }
    };

    /// What was unsaved under a lease that another world has taken.
    struct Lost {
        std::string lease;
        SaveBatch changes;
    };

    void note(ChangeTracker::Change change);
    void note_record(const std::string& key);
    /// Unless it is to run out sooner.
    void start_timer(double seconds);
    JobSystem* jobs() const { return pager_.jobs(); }
    /// Whether the changes that are under way would be at risk for too long without the journal.
    bool is_stalled() const { return has_failed_ || (writing_ && patience_.is_over()); }
    bool has_chores() const { return !lost_.empty() || leases_.has_unwanted(); }

    std::shared_ptr<SaveBatch> snapshot(std::size_t most_chunks);
    void take_due_snapshot(bool is_pressed);
    /// Takes it again if it lacks a change, so that what the game does between two edits is saved
    /// together. After an edit that would store a hole which is not paid for yet.
    void renew_held();
    void begin_held();
    /// For a snapshot that was taken while the storage was busy. It gets a new one afterwards.
    void leave_for_journal(std::shared_ptr<const SaveBatch> batch);
    /// With no job system, the work is left to `carry_on` and `collect`.
    void begin_save(JobSystem* jobs, std::shared_ptr<const SaveBatch> batch);
    /// Does an update's share of a save that has no worker.
    void carry_on();
    /// Keeps what is lost, and releases the leases that nothing needs.
    void begin_chores(JobSystem* jobs);
    Result<> collect();
    void settle_save(const SaveBatch& batch, const SaveOutcome& receipt);
    void settle_chores(const SaveOutcome& receipt);
    void note_saved(SaveId save);
    void give_up(const std::string& lease);
    /// Gives how its last write went.
    Result<> update_journal(JobSystem* jobs);

    VolumeSet& volumes_;
    Pager& pager_;
    double interval_;
    bool is_durable_;
    Leases leases_;
    SaveTarget destination_;
    ChangeTracker tracker_;
    GameData data_;
    ShardRecords records_;
    std::vector<Lost> lost_;  ///< No save begins until these are kept.

    SaveStamp mark_;  ///< Of the last snapshot.
    std::uint64_t stored_run_ = 0;
    std::optional<Timer> timer_;
    Timer patience_, next_chores_;
    bool lacks_format_ = false;
    bool is_wanted_ = false;      ///< As soon as can be.
    bool has_failed_ = false;     ///< Whether the last save did.
    bool may_yet_land_ = false;   ///< Whether any has since the last that worked.
    bool is_edited_ = false;      ///< Since the last update.
    bool has_published_ = false;  ///< Whether the events of the last update have edits.
    bool is_paying_ = false;
    /// Of changes with a lease, which the next `save` owns up to; and of the last conflict.
    std::optional<Error> loss_, conflict_;

    std::shared_ptr<SaveBatch> held_;  ///< It waits for the game's data.
    bool is_held_for_journal_ = false;
    bool is_held_behind_ = false;            ///< Whether it lacks a change.
    std::vector<std::string> paid_records_;  ///< That it gets unless this call makes an edit.
    std::shared_ptr<const SaveBatch>
        unsaved_;                             ///< The latest that is complete, until it is stored.
    std::shared_ptr<const SaveBatch> batch_;  ///< That is being written. Null for chores.
    std::optional<Journal> journal_;
    Result<> journal_outcome_;
    std::optional<BackgroundJob<SaveOutcome>> writing_;
    std::shared_ptr<BatchWriter> own_writer_;  ///< Of `writing_`, if that has no worker.
    double budget_ = 0;
};

}  // namespace karst::detail
