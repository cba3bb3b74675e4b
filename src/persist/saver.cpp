#include "persist/saver.hpp"

#include "persist/kept_changes.hpp"

namespace karst::detail {
namespace {

// Of a volume, in one save to a storage that is not durable. Each takes about 0.2 ms.
constexpr std::size_t chunks_for_worker = 1024;
constexpr std::size_t chunks_for_update = 16;
constexpr std::size_t chunks_for_edit = 256;
/// Seconds after a failure, where the interval is longer or is never.
constexpr double longest_retry = 10;
/// Seconds that a save may take before the journal gets it too, unless the interval is shorter.
constexpr double longest_patience = 0.5;

std::string taken_over(const std::string& lease) {
    return "another world has taken over volume " + in_quotes(lease);
}

}  // namespace

Saver::Saver(VolumeSet& volumes, const SaveOptions& options, bool is_durable)
    : volumes_(volumes),
      pager_(volumes.pager()),
      interval_((is_durable ? options : SaveOptions{SaveOptions::never}).interval),
      is_durable_(is_durable),
      leases_(pager_.storage()),
      destination_{leases_, is_durable ? options.journal : nullptr, options.journal_name},
      tracker_(volumes, leases_, is_durable, std::bind_front(&Saver::note, this)),
      data_(pager_.storage(), is_durable ? options.shard : std::string()),
      records_(is_durable),
      mark_{is_durable ? options.shard : std::string()} {}

Result<> Saver::open() {
    const Result<int> format = read_format(pager_.storage());
    if (!format) return format.error();
    lacks_format_ = *format != save_version;
    if (destination_.journal != nullptr) {
        auto replayed =
            replay_journal(destination_, mark_.shard, pager_, volumes_.shared_defs().generators);
        if (!replayed) return replayed;
        journal_.emplace(*destination_.journal);
    }
    const Result<SaveStamp> last = read_mark(pager_.storage(), mark_.shard);
    if (!last) return last.error();
    stored_run_ = last->run;
    mark_.run = next_run(*last, journal_.has_value());
    return {};
}

void Saver::close() {
    if (!is_durable_) return;
    if (has_changes()) static_cast<void>(save());
    static_cast<void>(update_journal(nullptr));
}

Result<> Saver::set_data(std::string_view key, std::optional<Bytes> value) {
    if (auto set = data_.set(key, std::move(value)); !set) return set;
    start_timer(interval_);
    if (held_ && is_paying_) {
        held_->data[std::string(key)] = data_.unsaved().find(key)->second;
        renew_held();
    } else {
        is_held_behind_ = true;
    }
    return {};
}

void Saver::set_record(const std::string& key, std::optional<Bytes> value) {
    if (records_.set(key, std::move(value))) note_record(key);
}

void Saver::write_record(const std::string& key, LazyBytes value) {
    records_.write(key, std::move(value));
    note_record(key);
}

void Saver::note_record(const std::string& key) {
    start_timer(interval_);
    if (held_ && is_paying_) {
        paid_records_.push_back(key);
    } else {
        is_held_behind_ = true;
    }
}

void Saver::end_call() {
    const std::vector<std::string> keys = std::exchange(paid_records_, {});
    if (keys.empty() || !held_) return;
    is_held_behind_ = is_held_behind_ || is_edited_;
    if (is_edited_) return;
    for (const std::string& key : keys) {
        const auto record = records_.unsaved().find(key);
        if (record != records_.unsaved().end()) held_->records[key] = record->second;
    }
    renew_held();
}

void Saver::begin_update(double budget) {
    budget_ = budget;
    carry_on();
    if (!held_) return;
    renew_held();
    begin_held();
}

void Saver::end_update(double seconds, bool is_pressed) {
    has_published_ = std::exchange(is_edited_, false);
    is_paying_ = false;
    paid_records_.clear();
    for (Timer* timer : {timer_ ? &*timer_ : nullptr, &patience_, &next_chores_}) {
        if (timer != nullptr) timer->seconds_left -= seconds;
    }
    if (writing_ && writing_->is_done()) static_cast<void>(collect());
    if (lost_.empty()) take_due_snapshot(is_pressed);
    if (held_ && !(has_published_ && is_durable_)) begin_held();
    if (!writing_ && !held_ && has_chores() && next_chores_.is_over()) {
        begin_chores(jobs());
        if (jobs() == nullptr) static_cast<void>(collect());
    }
    // A journal that could not be emptied is tried again at the pace of the chores.
    const auto is_left_over = [&] { return !journal_outcome_ && !unsaved_; };
    if (is_left_over() && !next_chores_.is_over()) return;
    static_cast<void>(update_journal(jobs()));
    if (is_left_over()) next_chores_ = Timer{std::min(interval_, longest_retry)};
}

SaveId Saver::save_soon() {
    const SaveId next{mark_.save + 1};
    is_wanted_ = true;
    if (jobs() == nullptr || is_edited_ || has_published_) return next;
    if (writing_ && writing_->is_done()) static_cast<void>(collect());
    if (!writing_ && lost_.empty()) begin_save(jobs(), snapshot(SIZE_MAX));
    return next;
}

Result<> Saver::save() {
    if (const auto held = std::exchange(held_, nullptr)) is_wanted_ = is_wanted_ || held->is_wanted;
    conflict_.reset();
    // A storage that hangs keeps the caller waiting, who may be killed meanwhile.
    if (journal_ && (writing_ || has_failed_) && lost_.empty()) {
        leave_for_journal(snapshot(SIZE_MAX));
        if (unsaved_) journal_->put(unsaved_);
        static_cast<void>(update_journal(nullptr));
    }
    wait();
    Result<> outcome;
    // When a volume is lost, the others are saved without it.
    do {
        if (!lost_.empty()) begin_chores(nullptr);
        if (Result<> kept = writing_ ? collect() : Result<>{}; !lost_.empty()) return kept;
        begin_save(nullptr, snapshot(SIZE_MAX));
        outcome = writing_ ? collect() : Result<>{};
    } while (!outcome && !has_failed_);
    if (outcome) static_cast<void>(leases_.release_unwanted());

    const Result<> journaled = update_journal(nullptr);
    if (!outcome && unsaved_ && journal_) {
        const std::string fate =
            journaled ? "the changes are in " + destination_.journal_name +
                            ", and are saved from there once that works, or at the next start"
                      : journaled.error().message;
        return Error{outcome.error().code, outcome.error().message + "; " + fate};
    }
    if (!outcome) return outcome;
    if (const std::optional<Error> loss = std::exchange(loss_, {})) return *loss;
    return conflict_ ? Result<>{*conflict_} : Result<>{};
}

void Saver::wait() {
    if (writing_) static_cast<void>(collect());
}

bool Saver::has_changes() const {
    return batch_ || !lost_.empty() || !data_.unsaved().empty() || !records_.unsaved().empty() ||
           tracker_.has_changes();
}

bool Saver::will_save_soon() const { return interval_ <= longest_retry && !has_failed_; }

Result<> Saver::catch_up(std::size_t most_chunks) {
    if (jobs() != nullptr && !pager_.may_wait())
        return Error{ErrorCode::not_loaded, "too many edits are still being saved"};
    // The loss of a lease removes volumes, which must not happen under an edit.
    if (batch_ && writing_ && writing_->wait().lost.empty()) wait();
    while (!is_durable_ && !writing_ && !has_failed_ && unsaved_chunks() > most_chunks) {
        begin_save(nullptr, snapshot(chunks_for_edit));
        wait();
    }
    if (!has_failed_ || unsaved_chunks() <= most_chunks) return {};
    return Error{ErrorCode::io, "saving has failed, and the unsaved edits fill the chunk budget"};
}

void Saver::note(ChangeTracker::Change change) {
    if (change == ChangeTracker::Change::edit) {
        is_edited_ = true;
        is_paying_ = false;
    }
    is_held_behind_ = true;
    is_wanted_ = is_wanted_ || change == ChangeTracker::Change::leaving;
    start_timer(interval_);
}

void Saver::start_timer(double seconds) {
    if (!timer_ || seconds < timer_->seconds_left) timer_ = Timer{seconds};
}

std::shared_ptr<SaveBatch> Saver::snapshot(std::size_t most_chunks) {
    timer_.reset();
    // Where the storage is shared, a save of nothing finds out whether the leases still hold.
    if (!mark_.shard.empty()) start_timer(interval_);
    ++mark_.save;
    is_held_behind_ = false;
    auto batch =
        std::make_shared<SaveBatch>(SaveBatch{.mark = mark_,
                                              .stored_run = stored_run_,
                                              .data = data_.unsaved(),
                                              .records = records_.unsaved(),
                                              .has_format = lacks_format_,
                                              .follows_failure = may_yet_land_,
                                              .is_wanted = std::exchange(is_wanted_, false)});
    tracker_.snapshot(*batch, most_chunks);
    return batch;
}

void Saver::take_due_snapshot(bool is_pressed) {
    const bool is_due = timer_ && timer_->is_over();
    is_held_for_journal_ = writing_.has_value();
    if (writing_ ? !(is_due && journal_ && is_stalled())
                 : !(is_due || is_wanted_ || (is_pressed && !has_failed_)))
        return;
    const std::size_t most = jobs() != nullptr ? chunks_for_worker : chunks_for_update;
    held_ = snapshot(is_durable_ ? SIZE_MAX : most);
}

void Saver::renew_held() {
    if (!is_held_behind_ || is_edited_) return;
    is_wanted_ = is_wanted_ || held_->is_wanted;
    held_ = snapshot(SIZE_MAX);
}

void Saver::begin_held() {
    std::shared_ptr<const SaveBatch> batch = std::exchange(held_, nullptr);
    if (is_held_for_journal_) return leave_for_journal(std::move(batch));
    begin_save(jobs(), std::move(batch));
    carry_on();
}

void Saver::carry_on() {
    if (own_writer_ && own_writer_->work(Deadline(budget_))) wait();
}

void Saver::leave_for_journal(std::shared_ptr<const SaveBatch> batch) {
    is_wanted_ = is_wanted_ || batch->is_wanted || !batch->empty();
    if (!batch->empty()) unsaved_ = std::move(batch);
}

void Saver::begin_save(JobSystem* jobs, std::shared_ptr<const SaveBatch> batch) {
    const SaveId id{batch->mark.save};
    if (batch->empty()) {
        note_saved(id);
        if (batch->is_wanted && is_durable_)
            pager_.report({.kind = SaveEvent::Kind::saved, .save = id});
        if (mark_.shard.empty()) return;
    } else {
        unsaved_ = batch;
    }
    batch_ = std::move(batch);
    patience_ = Timer{std::min(interval_, longest_patience)};
    auto writer = std::make_shared<BatchWriter>(destination_, *batch_);
    if (jobs == nullptr) own_writer_ = writer;
    auto write = [&leases = leases_, batch = batch_, writer = std::move(writer)] {
        SaveOutcome receipt = writer->finish();
        // Saves that follow each other without a pause leave no time for chores.
        if (receipt.outcome && leases.has_unwanted()) static_cast<void>(leases.release_unwanted());
        return receipt;
    };
    if (jobs == nullptr) {
        writing_.emplace(std::move(write));
    } else {
        writing_.emplace(jobs, std::move(write));
    }
}

void Saver::begin_chores(JobSystem* jobs) {
    patience_ = Timer{std::min(interval_, longest_patience)};
    writing_.emplace(jobs, [&to = destination_, all_lost = lost_] {
        SaveOutcome receipt;
        for (const auto& [lease, changes] : all_lost) {
            const Result<std::string> place = keep(to, changes, taken_over(lease));
            if (!place) receipt.outcome = place.error();
            if (!place) return receipt;
            receipt.events.push_back(kept_event(lease, taken_over(lease), *place));
        }
        if (all_lost.empty()) receipt.outcome = to.leases.release_unwanted();
        return receipt;
    });
}

Result<> Saver::collect() {
    const SaveOutcome receipt = writing_->take();
    writing_.reset();
    own_writer_.reset();
    const std::shared_ptr<const SaveBatch> batch = std::exchange(batch_, nullptr);
    batch ? settle_save(*batch, receipt) : settle_chores(receipt);
    return receipt.outcome;
}

void Saver::settle_save(const SaveBatch& batch, const SaveOutcome& receipt) {
    const SaveId id{batch.mark.save};
    tracker_.settle(batch, receipt);
    for (const std::string& key : receipt.conflicts) {
        // The game may have set it again since, still without seeing the other's.
        const SaveEvent event = conflict_event(key, data_.take(key).bytes, receipt.kept_in);
        conflict_ = Error{ErrorCode::conflict, event.message};
        pager_.report(event);
    }
    for (const std::string& lease : receipt.lost) give_up(lease);
    may_yet_land_ = !receipt.outcome;
    has_failed_ = !receipt.outcome && receipt.lost.empty();
    if (has_failed_) {
        pager_.report({SaveEvent::Kind::write_failed, {}, receipt.outcome.error().message, id});
        start_timer(std::min(interval_, longest_retry));
    }
    is_wanted_ = is_wanted_ || !receipt.lost.empty() || (!is_durable_ && tracker_.any_leaving());
    if (!receipt.outcome || batch.empty()) return;
    lacks_format_ = false;
    stored_run_ = mark_.run;
    data_.saved(batch.data);
    records_.saved(batch.records);
    note_saved(id);
    for (const SaveEvent& event : receipt.events) pager_.report(event);
    if (is_durable_) pager_.report({.kind = SaveEvent::Kind::saved, .save = id});
}

void Saver::settle_chores(const SaveOutcome& receipt) {
    for (const SaveEvent& event : receipt.events) {
        loss_ = Error{ErrorCode::lease_lost, event.message};
        pager_.report(event);
    }
    lost_.erase(lost_.begin(), lost_.begin() + std::ssize(receipt.events));
    if (receipt.outcome) return;
    next_chores_ = Timer{std::min(interval_, longest_retry)};
    if (lost_.empty()) return;
    pager_.report(
        {SaveEvent::Kind::write_failed, {}, receipt.outcome.error().message, {++mark_.save}});
}

void Saver::note_saved(SaveId save) {
    if (unsaved_ && unsaved_->mark.save <= save.value) unsaved_.reset();
    if (journal_) journal_->forget_through(save);
}

void Saver::give_up(const std::string& lease) {
    SaveBatch changes{mark_, stored_run_};
    tracker_.give_up(lease, changes);
    if (std::ranges::any_of(changes.volumes, &SaveBatch::Volume::is_worth_keeping))
        lost_.push_back({lease, std::move(changes)});
    pager_.report({SaveEvent::Kind::held_elsewhere, lease, taken_over(lease)});
}

Result<> Saver::update_journal(JobSystem* jobs) {
    if (!journal_) return {};
    if (unsaved_ && is_stalled()) journal_->put(unsaved_);
    for (const auto& [written, save] : journal_->update(jobs)) {
        journal_outcome_ = written;
        if (!written) {
            pager_.report({SaveEvent::Kind::write_failed, {}, written.error().message, save});
        } else if (save) {
            pager_.report(
                {SaveEvent::Kind::journaled,
                 {},
                 "until the storage takes them, changes go to " + destination_.journal_name,
                 save});
        }
    }
    return journal_outcome_;
}

}  // namespace karst::detail
