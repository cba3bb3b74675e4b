#include "stream/mesh_queue.hpp"

#include <queue>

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
    wake(**selections_.insert(place, std::move(selection)));
}

void MeshQueue::remove(VolumeId volume) {
    collision_round_.reset();
    moved_.erase(volume);
    const Selection* selection = find(volume);
    if (selection == nullptr) return;
    MeshBatch batch{.removed = selection->shown().ids()};
    if (!batch.removed.empty()) batches_.push_back(std::move(batch));
    std::erase_if(busy_, [&](const Busy& busy) { return busy.selection == selection; });
    selections_.erase(std::ranges::lower_bound(selections_, volume, {}, volume_of));
}

void MeshQueue::follow(const Viewers& viewers, const Deadline& deadline) {
    if (std::exchange(followed_, viewers.revision()) != viewers.revision()) {
        for (const auto& selection : selections_) {
            if (!selection->is_following(viewers)) wake(*selection);
        }
    }
    // One that fails is still behind, and so is asked again.
    for (Busy& busy : busy_) busy.follows = busy.selection->follow(viewers, deadline).ok();
    if (!under_way_) forget_idle();
}

void MeshQueue::mark(VolumeId volume, std::span<const ChangedRegion> touches) {
    Selection* selection = find(volume);
    if (selection == nullptr) return;
    collision_round_.reset();
    selection->mark(touches);
    wake(*selection);
    edits_wait_ = edits_wait_ || selection->has_changes();
}

void MeshQueue::mark_all(VolumeId volume) {
    if (Selection* selection = find(volume)) selection->mark_all();
    mark(volume, {});
}

void MeshQueue::move(VolumeId volume) {
    Selection* selection = find(volume);
    if (selection == nullptr) return;
    moved_.insert(volume);
    wake(*selection);
}

std::optional<Priority> MeshQueue::next() const {
    if (under_way_) return under_way_;
    if (const Selection* selection = most_urgent()) return selection->next();
    if (std::ranges::none_of(busy_, &Selection::has_changes, &Busy::selection)) return {};
    return Priority{Priority::Tier::detail};
}

bool MeshQueue::is_behind(const Viewers& viewers) const {
    const auto follows = [&](const auto& selection) { return selection->is_following(viewers); };
    return next() ||
           !(followed_ == viewers.revision() ? std::ranges::all_of(busy_, follows, &Busy::selection)
                                             : std::ranges::all_of(selections_, follows));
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
        take_steps(steps);
    }
    for (const Busy& busy : busy_) {
        if (auto prepared = busy.selection->prepare(deadline); !prepared) return prepared;
    }
    const Result<NearbyPieces> nearby = find_all_nearby(deadline);
    if (!nearby) return nearby.error();
    start_round(*nearby);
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
    batch.pieces.reserve(round_->tasks().size());
    for (MeshRound::Task& task : round_->tasks()) {
        const PieceSource& source = task.source;
        Mesh& mesh = task.mesh;
        Selection* selection = find(source.id().volume);
        if (selection != nullptr) selection->holes().set(source.id(), task.holes);
        if (selection == nullptr || mesh.indices.empty()) {
            drop(source.id());
            continue;
        }
        if (!selection->shown().has(source.id())) added.push_back(source.id());
        selection->shown().add(source.id(), mesh);
        batch.pieces.push_back(source.place(std::move(mesh), selection->volume()));
    }
    batch.replacements = pair_up(batch.removed, std::move(added));
    for (const Busy& busy : busy_) {
        busy.selection->holes().take(busy.selection->volume(), batch.holes);
        busy.selection->delivered();
    }
    if (!batch.pieces.empty() || !batch.removed.empty() || !batch.holes.empty())
        batches_.push_back(std::move(batch));
    forget_idle();
    round_.reset();
    under_way_.reset();
    ++delivered_;
}

std::vector<MeshBatch> MeshQueue::take_batches() {
    MeshBatch batch;
    batch.moves.reserve(moved_.size());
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

void MeshQueue::wake(Selection& selection) {
    const auto place =
        std::ranges::lower_bound(busy_, selection.volume().id(), {},
                                 [](const Busy& busy) { return busy.selection->volume().id(); });
    if (place != busy_.end() && place->selection == &selection) {
        place->follows = false;
    } else {
        busy_.insert(place, {&selection});
    }
}

void MeshQueue::forget_idle() {
    std::erase_if(busy_, [](const Busy& busy) {
        return busy.follows && !busy.selection->next() && !busy.selection->has_changes();
    });
}

// A heap, since a search for each step would cost in proportion to the volumes that are waiting.
void MeshQueue::take_steps(int steps) {
    if (steps == 0) return;
    std::vector<std::pair<Priority, VolumeId>> waiting;
    for (const Busy& busy : busy_) {
        if (const std::optional<Priority> next = busy.selection->next())
            waiting.emplace_back(*next, busy.selection->volume().id());
    }
    std::priority_queue turns(std::greater{}, std::move(waiting));
    for (; steps > 0 && !turns.empty() && turns.top().first.tier == under_way_->tier; --steps) {
        Selection& selection = *find(turns.top().second);
        turns.pop();
        selection.step();
        if (const std::optional<Priority> next = selection.next())
            turns.emplace(*next, selection.volume().id());
    }
}

Selection* MeshQueue::most_urgent() const {
    Selection* found = nullptr;
    for (const Busy& busy : busy_) {
        const std::optional<Priority> urgency = busy.selection->next();
        if (urgency && (found == nullptr || urgency < found->next())) found = busy.selection;
    }
    return found;
}

MeshSettings MeshQueue::settings_for(const VolumeState& volume) const {
    MeshSettings settings = settings_;
    settings.voxel_size = volume.frame().voxel_size();
    settings.style = volume.style();
    settings.only_changes = !has_whole_patches_ && volume.traits().shows_only_changes;
    return settings;
}

Result<MeshQueue::NearbyPieces> MeshQueue::find_all_nearby(const Deadline& deadline) const {
    NearbyPieces pieces;
    if (volumes_.all().size() < 2) return pieces;
    Result<> outcome;
    for (const Busy& busy : busy_) {
        const VolumeState& volume = busy.selection->volume();
        for (const PieceRequest& order : busy.selection->orders()) {
            Result<SharedNearby> nearby = find_nearby(
                volumes_.finder(), volume, order.shape(volume.style().style), false, deadline);
            if (nearby && *nearby) pieces.emplace(order.id, *nearby);
            if (nearby) continue;
            outcome = nearby.error();
            if (deadline.passed() || !may_go_on(outcome)) return outcome.error();
        }
    }
    if (!outcome) return outcome.error();
    return pieces;
}

void MeshQueue::add_tasks(Selection& selection, const NearbyPieces& nearby,
                          std::vector<MeshRound::Task>& tasks) {
    const std::vector<PieceRequest> orders = selection.orders();
    selection.take(dropped_);
    if (orders.empty()) return;
    const VolumeState& volume = selection.volume();
    const MeshSettings settings = settings_for(volume);
    const bool shares = visuals_ != nullptr && edits_wait_ && visuals_->edits_wait_ &&
                        !volume.traits().is_object && !volume.traits().shows_only_changes;
    const Selection* visuals = shares ? visuals_->find(volume.id()) : nullptr;
    if (tasks.empty()) tasks.reserve(orders.size());
    for (const PieceRequest& order : orders) {
        if (const auto made =
                collision_round_ ? collision_round_->find_visuals(order) : std::nullopt) {
            tasks.push_back({.source = collision_round_->tasks()[*made].source.visuals(),
                             .collision_task = made});
            continue;
        }
        tasks.push_back({{volume, order, settings}});
        PieceSource& source = tasks.back().source;
        if (const auto found = nearby.find(order.id); found != nearby.end())
            source.set_nearby(found->second);
        if (visuals != nullptr && visuals->draws(order.id) && source.is_trimmed_alike())
            source.add_visuals(visuals_->settings_for(volume));
    }
}

void MeshQueue::start_round(const NearbyPieces& nearby) {
    std::vector<MeshRound::Task> tasks;
    for (const Busy& busy : busy_) add_tasks(*busy.selection, nearby, tasks);
    const auto task_count = static_cast<int>(tasks.size());
    const bool makes_visuals = std::ranges::any_of(
        tasks, [](const MeshRound::Task& task) { return task.source.has_visuals(); });
    round_ = std::make_shared<MeshRound>(std::move(tasks), std::exchange(collision_round_, {}));
    if (makes_visuals) visuals_->collision_round_ = round_;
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
