#include "persist/journal.hpp"

namespace karst::detail {

void Journal::put(std::shared_ptr<const SaveBatch> batch) {
    if (batch->mark.save == latest_.value) return;
    latest_ = {batch->mark.save};
    next_ = std::move(batch);
}

void Journal::forget_through(SaveId save) {
    if (!latest_ || save < latest_) return;
    latest_ = {};
    next_ = nullptr;
}

std::vector<Journal::Outcome> Journal::update(JobSystem* jobs) {
    std::vector<Outcome> outcomes;
    const auto collect = [&] {
        if (!writing_ || (jobs != nullptr && !writing_->is_done())) return;
        outcomes.push_back(writing_->take());
        writing_.reset();
        // A later batch would replace what is left in it, but none may ever come.
        if (!outcomes.back().written && !latest_ && !next_) next_ = nullptr;
    };
    collect();
    if (writing_ || !next_) return outcomes;
    writing_.emplace(jobs, [this, batch = *std::exchange(next_, std::nullopt)] {
        return Outcome{write(batch.get()), {batch ? batch->mark.save : 0}};
    });
    if (jobs == nullptr) collect();
    return outcomes;
}

Result<> Journal::write(const SaveBatch* batch) {
    std::vector<Storage::Write> writes;
    auto before = std::exchange(contents_, std::nullopt);
    if (!before) {
        // The commit that failed must not land between this scan and the next commit.
        if (auto settled = storage_.commit({}, {}); !settled) return settled;
        if (auto added = add_erasures(storage_, pending_prefix, writes); !added) return added;
        before.emplace();
    }
    std::map<std::string, Written> after;
    if (batch != nullptr) {
        for (auto& [key, blob] : blobs_of(*batch, {})) {
            const auto old = before->extract(key);
            if (!old || old.mapped().source != blob.source || old.mapped().start != blob.start)
                writes.push_back(blob.write(pending_prefix + key));
            after[key] = {std::move(blob.source), std::move(blob.start)};
        }
    }
    for (const auto& gone : *before) writes.push_back({pending_prefix + gone.first, std::nullopt});
    Result<> done = storage_.commit(writes, {});
    if (done) contents_ = std::move(after);
    return done;
}

}  // namespace karst::detail
