#include "stream/mesh_queue.hpp"

namespace karst::detail {
namespace {

VolumeId volume_of(const std::unique_ptr<Selection>& selection) { return selection->volume().id(); }

}  // namespace

MeshQueue::~MeshQueue() {
    if (round_) round_->cancel();
}

void MeshQueue::add(std::unique_ptr<Selection> selection) {
    const auto place = std::ranges::lower_bound(selections_, volume_of(selection), {}, volume_of);
    edits_wait_ = edits_wait_ || selection->has_changes();
    selections_.insert(place, std::move(selection));
}

void MeshQueue::remove(VolumeId volume) {
    moved_.erase(volume);
    const Selection* selection = find(volume);
    if (selection == nullptr) return;
    MeshBatch batch{.removed = selection->shown().ids()};
    if (!batch.removed.empty()) batches_.push_back(std::move(batch));
    std::erase_if(selections_, [&](const auto& it) { return it.get() == selection; });
}

void MeshQueue::follow(const Viewers& viewers, const Deadline& deadline) {
    // One that fails is still behind, and so is asked again.
    for (const auto& selection : selections_)
        static_cast<void>(selection->follow(viewers, deadline));
}

void MeshQueue::mark(VolumeId volume, std::span<const ChangedRegion> touches) {
    Selection* selection = find(volume);
    if (selection == nullptr) return;
    selection->mark(touches);
    edits_wait_ = edits_wait_ || selection->has_changes();
}

void MeshQueue::mark_all(VolumeId volume) {
    if (Selection* selection = find(volume)) selection->mark_all();
    mark(volume, {});
}

std::optional<Priority> MeshQueue::next() const {
    if (under_way_) return under_way_;
    if (const Selection* selection = most_urgent()) return selection->next();
    if (std::ranges::none_of(selections_, &Selection::has_changes)) return {};
    return Priority{Priority::Tier::detail};
}

bool MeshQueue::is_behind(const Viewers& viewers) const {
    return next() || !std::ranges::all_of(selections_, [&](const auto& selection) {
               return selection->is_following(viewers);
           });
}

bool MeshQueue::is_idle(VolumeId volume, const Viewers& viewers) const {
    const Selection* selection = find(volume);
    return selection == nullptr || (!under_way_ && !selection->next() &&
                                    !selection->has_changes() && selection->is_following(viewers));
}

Result<> MeshQueue::begin(int steps, const Deadline& deadline) {
    if (round_) return {};
    if (!under_way_) {
        under_way_ = next();
        edits_wait_ = edits_wait_ && under_way_;  // Their volume may have gone.
        if (!under_way_) return {};
        for (; steps > 0; --steps) {
            Selection* selection = most_urgent();
            if (selection == nullptr || selection->next()->tier != under_way_->tier) break;
            selection->step();
        }
    }
    for (const auto& selection : selections_) {
        if (auto prepared = selection->prepare(deadline); !prepared) return prepared;
    }
    start_round();
    return {};
}

void MeshQueue::work(Mesher& mesher, const Deadline& deadline) {
    if (!round_) return;
    round_->work(mesher, deadline);
    // Each worker has at most one piece in hand.
    if (!round_->has_work()) round_->wait();
    collect();
}

void MeshQueue::collect() {
    if (!round_ || round_->unfinished() > 0) return;
    MeshBatch batch;
    std::vector<PieceId> added;
    const auto drop = [&](const PieceId& id) {
        Selection* selection = find(id.volume);
        if (selection != nullptr && selection->shown().remove(id)) batch.removed.push_back(id);
    };
    for (const PieceId& id : std::exchange(dropped_, {})) {
        drop(id);
        if (Selection* selection = find(id.volume)) selection->holes().set(id, {});
    }
    for (auto& [source, mesh, holes] : round_->tasks()) {
        Selection* selection = find(source.id().volume);
        if (selection != nullptr) selection->holes().set(source.id(), holes);
        if (selection == nullptr || mesh.indices.empty()) {
            drop(source.id());
            continue;
        }
        if (!selection->shown().has(source.id())) added.push_back(source.id());
        selection->shown().add(source.id(), mesh);
        batch.pieces.push_back(source.place(std::move(mesh), selection->volume()));
    }
    batch.replacements = pair_up(batch.removed, std::move(added));
    for (const auto& selection : selections_)
        selection->holes().take(selection->volume(), batch.holes);
    if (!batch.pieces.empty() || !batch.removed.empty() || !batch.holes.empty())
        batches_.push_back(std::move(batch));
    for (const auto& selection : selections_) selection->delivered();
    round_.reset();
    under_way_.reset();
    ++delivered_;
}

std::vector<MeshBatch> MeshQueue::take_batches() {
    MeshBatch batch;
    for (const VolumeId volume : std::exchange(moved_, {})) {
        const Selection& selection = *find(volume);
        for (const PieceId& id : selection.shown().ids())
            batch.moves.push_back(
                {id, transform_of(id, selection.volume().frame(), settings_.output)});
    }
    if (!batch.moves.empty()) batches_.push_back(std::move(batch));
    return std::exchange(batches_, {});
}

PieceStats MeshQueue::stats(VolumeId volume) const {
    const Selection* selection = find(volume);
    if (selection == nullptr) return {};
    PieceStats stats = selection->shown().stats();
    stats.queued = selection->steps_left() + (selection->has_changes() ? 1 : 0);
    const auto is_own = [&](const MeshRound::Task& task) {
        return task.source.id().volume == volume;
    };
    if (round_) stats.queued += std::ranges::count_if(round_->tasks(), is_own);
    return stats;
}

Selection* MeshQueue::find(VolumeId volume) const {
    const auto found = std::ranges::lower_bound(selections_, volume, {}, volume_of);
    return found != selections_.end() && volume_of(*found) == volume ? found->get() : nullptr;
}

Selection* MeshQueue::most_urgent() const {
    Selection* found = nullptr;
    for (const auto& selection : selections_) {
        const std::optional<Priority> urgency = selection->next();
        if (urgency && (found == nullptr || urgency < found->next())) found = selection.get();
    }
    return found;
}

void MeshQueue::start_round() {
    std::vector<MeshRound::Task> tasks;
    for (const auto& selection : selections_) {
        std::vector<PieceRequest> orders;
        selection->take(orders, dropped_);

        const VolumeState& volume = selection->volume();
        settings_.voxel_size = volume.frame().voxel_size();
        settings_.style = volume.def().style;
        settings_.only_changes = !has_whole_patches_ && volume.traits().shows_only_changes;
        if (tasks.empty()) tasks.reserve(orders.size());
        for (const PieceRequest& order : orders) tasks.push_back({{volume, order, settings_}});
    }
    const auto task_count = static_cast<int>(tasks.size());
    round_ = std::make_shared<MeshRound>(std::move(tasks));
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
