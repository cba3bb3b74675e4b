#include "stream/lane.hpp"

namespace karst::detail {

Lane::~Lane() {
    if (round_) round_->cancel();
}

void Lane::follow(const Viewers& viewers, const Deadline& deadline) {
    for (const auto& selection : selections_) selection->follow(viewers, deadline);
}

void Lane::mark(VolumeId volume, std::span<const Touch> touches) {
    if (selections_.empty()) return;
    Selection& selection = *selections_[volume.value - 1];
    selection.mark(touches);
    edits_wait_ = edits_wait_ || selection.has_changes();
}

void Lane::mark_all(VolumeId volume) {
    if (selections_.empty()) return;
    selections_[volume.value - 1]->mark_all();
    mark(volume, {});
}

std::optional<Urgency> Lane::next() const {
    if (under_way_) return under_way_;
    if (const Selection* selection = most_urgent()) return selection->next();
    if (std::ranges::none_of(selections_, &Selection::has_changes)) return {};
    return Urgency{Urgency::Tier::detail};
}

bool Lane::is_behind(const Viewers& viewers) const {
    return next() || !std::ranges::all_of(selections_, [&](const auto& selection) {
               return selection->is_following(viewers);
           });
}

void Lane::begin(int steps, const Deadline& deadline) {
    if (round_) return;
    if (!under_way_) {
        under_way_ = next();
        if (!under_way_) return;
        for (; steps > 0; --steps) {
            Selection* selection = most_urgent();
            if (selection == nullptr || selection->next()->tier != under_way_->tier) break;
            selection->step();
        }
    }
    if (std::ranges::all_of(selections_,
                            [&](const auto& selection) { return selection->prepare(deadline); }))
        start_round();
}

void Lane::work(Mesher& mesher, const Deadline& deadline) {
    if (!round_) return;
    round_->work(mesher, deadline);
    // Each worker has at most one piece in hand.
    if (!round_->has_work()) round_->wait();
    collect();
}

void Lane::collect() {
    if (!round_ || round_->unfinished() > 0) return;
    MeshBatch batch;
    std::vector<PieceId> added;
    const auto drop = [&](const PieceId& id) {
        if (selections_[id.volume.value - 1]->shown().remove(id)) batch.removed.push_back(id);
    };
    for (const PieceId& id : std::exchange(dropped_, {})) drop(id);
    for (auto& [source, mesh] : round_->tasks()) {
        if (mesh.indices.empty()) {
            drop(source.id());
            continue;
        }
        Selection& selection = *selections_[source.id().volume.value - 1];
        if (!selection.shown().has(source.id())) added.push_back(source.id());
        selection.shown().add(source.id(), mesh);
        batch.pieces.push_back(source.place(std::move(mesh), selection.volume().frame()));
    }
    batch.replacements = pair_up(batch.removed, std::move(added));
    if (!batch.pieces.empty() || !batch.removed.empty()) batches_.push_back(std::move(batch));
    for (const auto& selection : selections_) selection->delivered();
    round_.reset();
    under_way_.reset();
}

PieceStats Lane::stats(VolumeId volume) const {
    if (selections_.empty()) return {};
    const Selection& selection = *selections_[volume.value - 1];
    PieceStats stats = selection.shown().stats();
    stats.queued = selection.steps_left() + (selection.has_changes() ? 1 : 0);
    const auto is_own = [&](const Round::Task& task) { return task.source.id().volume == volume; };
    if (round_) stats.queued += std::ranges::count_if(round_->tasks(), is_own);
    return stats;
}

Selection* Lane::most_urgent() const {
    Selection* found = nullptr;
    for (const auto& selection : selections_) {
        const std::optional<Urgency> urgency = selection->next();
        if (urgency && (found == nullptr || urgency < found->next())) found = selection.get();
    }
    return found;
}

void Lane::start_round() {
    std::vector<Round::Task> tasks;
    for (const auto& selection : selections_) {
        std::vector<PieceOrder> orders;
        selection->take(orders, dropped_);
        const VolumeState& volume = selection->volume();
        settings_.voxel_size = volume.frame().voxel_size();
        settings_.style = volume.def().style;
        if (tasks.empty()) tasks.reserve(orders.size());
        for (const PieceOrder& order : orders) tasks.push_back({{volume, order, settings_}});
    }
    const auto task_count = static_cast<int>(tasks.size());
    round_ = std::make_shared<Round>(std::move(tasks));
    round_has_edits_ = std::exchange(edits_wait_, false);
    for (int i = 0; jobs_ != nullptr && i < std::min(jobs_->worker_count(), task_count); ++i) {
        jobs_->submit([round = round_] {
            if (!round->has_work()) return;
            Mesher mesher;
            round->work(mesher, Deadline::never());
        });
    }
}

}  // namespace karst::detail
