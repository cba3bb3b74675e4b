#include "structure/structure_solver.hpp"

#include "core/bounds.hpp"
#include "save/format.hpp"
#include "volume/neighbours.hpp"

namespace karst::detail {
namespace {

const std::string disturbances_key = "disturbances";

// In seconds.
/// From a warning to its break; and the same for what a break or a falling body overloads in turn.
constexpr double first_warning = 0.5, later_warning = 0.1;
/// Changes put a break off for this long at most, so that digging beside it does not hold it up.
constexpr double longest_delay = 1;
constexpr double pause_after_failed_read = 1;
/// A worker gives its thread back this often, unless the budget is longer.
constexpr double worker_slice = 0.05;
/// Of the budget. The rest is for the slice under way, and for taking in its result.
constexpr double share_for_solving = 0.7;

/// Metres within which a change to one volume matters to another.
constexpr double reach_between_volumes = 8;
/// Volumes that meet along more metres than this are terrains, and neither is the other's prop.
constexpr double widest_prop = 200;
constexpr std::size_t most_changes_noted = 64;

Bounds place_of(const VolumeState& volume) {
    return volume.frame().to_world(volume.bounds().grown(1));
}

Bounds shared_by(const Bounds& a, const Bounds& b) {
    return {{std::max(a.min.x, b.min.x), std::max(a.min.y, b.min.y), std::max(a.min.z, b.min.z)},
            {std::min(a.max.x, b.max.x), std::min(a.max.y, b.max.y), std::min(a.max.z, b.max.z)}};
}

/// Wear and soft paint do not count.
bool changes_rock(const ChangedChunk& change) {
    return change.before->material != change.after->material;
}

std::vector<Solid> solids_of(const Crack& crack) {
    std::vector<Solid> solids;
    solids.reserve(crack.layers.size());
    for (const VoxelBox& layer : crack.layers) {
        const Vec3 half = corner_of(layer.size()) / 2;
        solids.push_back(Solid::of(Solid::Kind::box, corner_of(layer.min) + half, half));
    }
    return solids;
}

}  // namespace

Result<> StructureSolver::load(const SavedState& saved) {
    const auto found = saved.find(disturbances_key);
    if (found == saved.end() || budget_ <= 0) return {};
    const std::map<std::string, VolumeId> ids = volumes_.ids_by_name();
    for (ByteReader in(found->second); !in.at_end();) {
        Disturbance disturbance = read_disturbance(in, ids);
        if (in.failed()) return damaged_save("its unsolved loads cannot be read");
        if (disturbance.landing && !disturbance.landing->body) continue;
        if (!disturbance.landing) disturbance.warning_seconds = first_warning;
        hooks_.assume_no_rule(disturbance.cause.author);
        queue_.add(disturbance);
    }
    return {};
}

void StructureSolver::save() const {
    ByteWriter out;
    const auto add = [&](const Disturbance& disturbance) {
        if (!hooks_.has_rule(disturbance.cause.author))
            write_disturbance(out, disturbance, volumes_);
    };
    for (const PendingBreak& pending : pending_) add(pending.disturbance);
    if (job_ && job_->disturbance) add(*job_->disturbance);
    std::ranges::for_each(queue_.all(), add);
    hooks_.write(disturbances_key, out.bytes().empty() ? std::nullopt : std::optional(out.take()));
}

bool StructureSolver::may_load_strength(const VolumeState& volume, const Bounds& box) const {
    // A volume with no anchors of its own passes all its weight on, wherever it rests.
    const Bounds near =
        volume.anchors().boxes.empty() ? place_of(volume) : grown(box, reach_between_volumes);
    return volume.palette().has_strength() ||
           std::ranges::any_of(volumes_.around(near), [](const VolumeState* other) {
               return other->palette().has_strength();
           });
}

bool StructureSolver::has_edits_in(const Bounds& region) const {
    return std::ranges::any_of(volumes_.around(region), [&](const VolumeState* volume) {
        return volume->edits().may_have(
            chunks_of(volume->frame().to_voxels(region) & volume->extent()));
    });
}

void StructureSolver::invalidate(const Bounds& box) {
    std::erase_if(pending_, [&](const PendingBreak& pending) {
        const bool is_stale = !pending.is_final && bounds_meet(pending.region, box);
        if (is_stale) queue_.add_first(pending.disturbance);
        return is_stale;
    });
    if (!job_) return;
    if (job_->changes.size() < most_changes_noted) return job_->changes.push_back(box);
    job_->changes.back() = joined(job_->changes.back(), box);
}

void StructureSolver::follow(const Commit& commit) {
    if (strong_volumes_ == 0) return;
    for (const auto& [volume, box] : commit.rebased) {
        loads_.forget(volume.id());
        if (!box.empty()) invalidate(volume.frame().to_world(box));
    }
    bool is_disturbed = false;
    for (const Commit::Chunks& chunks : commit.chunks) {
        const VolumeState& volume = chunks.volume;
        if (volume.traits().is_movable || std::ranges::none_of(chunks.changes, changes_rock))
            continue;
        for (const ChangedChunk& change : chunks.changes)
            loads_.forget({volume.id(), change.position});
        for (const VoxelBox& voxels : boxes_around(chunks.changes)) {
            const Bounds box = volume.frame().to_world(voxels);
            invalidate(box);
            if (!is_active() || !may_load_strength(volume, box)) continue;
            queue_.add({.box = box,
                        .cause = commit.cause,
                        .warning_seconds = is_cracking_ ? later_warning : first_warning});
            is_disturbed = true;
        }
    }
    if (is_disturbed) save();
}

void StructureSolver::follow_body(const VolumeState& body) {
    if (body.motion() && !body.motion()->is_resting()) {
        moving_.insert(body.id());
        return;
    }
    if (moving_.erase(body.id()) == 0 || !body.traits().is_solid) return;
    const Bounds box = place_of(body);
    if (!may_load_strength(body, box)) return;
    queue_.add({.box = box,
                .cause = hooks_.cause_of(body.id()),
                .needs_edits = false,
                .warning_seconds = first_warning});
    save();
}

Result<> StructureSolver::displace(VolumeId volume, const std::function<Result<>()>& call) {
    const VolumeState* before = volumes_.find(volume);
    if (!is_active() || before == nullptr || !is_ground(*before)) return call();
    const Bounds place = place_of(*before);
    if (auto done = call(); !done) return done;
    invalidate(place);
    for (const VolumeState* other : volumes_.around(place)) {
        const Bounds box = shared_by(place, place_of(*other));
        if (other->id() == volume || !is_ground(*other) || longest_edge_of(box) > widest_prop ||
            !bounds_meet(box, box) || !may_load_strength(*other, box) ||
            other->side(other->frame().to_voxels(box)) == Side::air)
            continue;
        queue_.add(
            {.box = box, .cause = {}, .needs_edits = false, .warning_seconds = first_warning});
    }
    save();
    return {};
}

void StructureSolver::follow(const VolumeState& volume, VolumeChange change) {
    const int strong = volume.palette().has_strength() ? 1 : 0;
    if (change == VolumeChange::added) strong_volumes_ += strong;
    if (change == VolumeChange::removed) {
        strong_volumes_ -= strong;
        moving_.erase(volume.id());
    }
    if (change == VolumeChange::posed && is_active()) follow_body(volume);
    if (change == VolumeChange::posed || change == VolumeChange::retooled) return;

    loads_.forget(volume.id());
    if (!volume.traits().has_parent) invalidate(place_of(volume));
}

void StructureSolver::add_landing(const Landing& landing, const Cause& cause) {
    const VolumeState* body = volumes_.find(landing.body);
    if (!is_active() || body == nullptr || !body->palette().has_strength()) return;
    queue_.add({.box = {}, .cause = cause, .needs_edits = false, .landing = landing});
    save();
}

bool StructureSolver::is_solving() const {
    return job_ || !queue_.empty() || !pending_.empty() || loads_.is_surveying();
}

Result<Load> StructureSolver::load_at(WorldPos point) {
    LoadAnalysis analysis(volumes_.snapshot(), {.around = {point, point}});
    analysis.run(Deadline::never());
    loads_.store(analysis.report(), {});
    return analysis.load_at(point);
}

void StructureSolver::make_due_breaks(std::vector<StressEvent>& events) {
    // One in an update, since making what falls is the costliest part. But all that wait for
    // ground ask for it again, or it could leave memory before their next turn.
    for (std::size_t left = pending_.size(); left > 0 && events.empty(); --left) {
        const auto due = std::ranges::find_if(
            pending_, [&](const PendingBreak& it) { return it.disturbance.due <= now_; });
        if (due == pending_.end()) return;
        PendingBreak pending = std::move(*due);
        pending_.erase(due);
        make_break(std::move(pending), events);
    }
}

void StructureSolver::make_break(PendingBreak pending, std::vector<StressEvent>& events) {
    is_cracking_ = true;
    std::erase_if(pending.cracks, [&](const Crack& crack) {
        if (volumes_.find(crack.event.volume) == nullptr) return true;
        const Result<bool> changed =
            hooks_.crack(crack.event.volume, solids_of(crack), pending.disturbance.cause);
        if (!changed) return !is_unread(changed.error());
        if (*changed) {
            events.push_back(crack.event);
            events.back().kind = StressEvent::Kind::broke;
            events.back().seconds = 0;
        }
        return true;
    });
    is_cracking_ = false;
    if (!pending.cracks.empty()) pending_.push_back(std::move(pending));
    save();
}

bool StructureSolver::begin_job() {
    if (now_ < paused_until_) return false;
    std::optional<Disturbance> disturbance;
    LoadCase load_case;
    if (!queue_.empty()) {
        // A break that comes first, and beside it, would make its solve stale again.
        const auto must_wait = [&](const Disturbance& waiting) {
            return waiting.due && std::ranges::any_of(pending_, [&](const PendingBreak& pending) {
                       return pending.disturbance.due <= std::max(*waiting.due, now_) &&
                              bounds_meet(pending.region, waiting.box);
                   });
        };
        const auto next = std::ranges::find_if_not(queue_.all(), must_wait);
        if (next == queue_.all().end()) return false;
        disturbance = queue_.take(next);
        load_case = {disturbance->box, true, disturbance->landing};
        if (const VolumeState* body = volumes_.find(load_case.landing.value_or(Landing{}).body))
            load_case.around = place_of(*body);
    } else if (const std::optional<Bounds> unsolved = loads_.take_unsolved()) {
        load_case.around = *unsolved;
    } else {
        return false;
    }
    job_ = std::make_unique<Job>(volumes_.snapshot(), load_case);
    job_->disturbance = disturbance;
    job_->began = now_;
    return true;
}

bool StructureSolver::advance_job(const Deadline& deadline) {
    if (workers_ == nullptr) return job_->analysis.run(deadline);
    if (job_->slice && !job_->slice->is_done()) return false;
    if (job_->slice && job_->slice->take()) return true;
    job_->slice.emplace(workers_, [this, &analysis = job_->analysis] {
        return analysis.run(Deadline(std::max(worker_slice, budget_)));
    });
    return false;
}

void StructureSolver::finish_job(std::vector<StressEvent>& events) {
    const std::unique_ptr<Job> job = std::move(job_);
    LoadReport& report = job->analysis.report();
    std::optional<Bounds> changed;
    for (const Bounds& box : job->changes) {
        if (bounds_meet(box, report.region)) changed = joined(changed.value_or(box), box);
    }
    loads_.store(report, changed);
    if (!job->disturbance) return;
    Disturbance& disturbance = *job->disturbance;
    if (report.failure && is_unread(*report.failure)) {
        paused_until_ = now_ + pause_after_failed_read;
        return queue_.add(disturbance);
    }
    if (report.cracks.empty() || (disturbance.needs_edits && !has_edits_in(report.region))) return;

    const double due = disturbance.due.value_or(now_ + disturbance.warning_seconds);
    disturbance.due = due;
    const bool is_final = disturbance.landing || job->began >= due + longest_delay;
    if (changed && !is_final) return queue_.add_first(disturbance);
    for (Crack& crack : report.cracks) {
        crack.event.author = disturbance.cause.author;
        crack.event.seconds = std::max(due - now_, 0.0);
        events.push_back(crack.event);
    }
    pending_.push_back({disturbance, std::move(report.cracks), report.region, is_final});
}

void StructureSolver::finish() {
    while (job_ || begin_job()) {
        if (!job_->slice || !job_->slice->take()) job_->analysis.run(Deadline::never());
        finish_job(warnings_);
        save();
    }
}

std::vector<StressEvent> StructureSolver::update(double now) {
    const bool has_time_passed = std::exchange(now_, now) < now;
    std::vector<StressEvent> events = std::exchange(warnings_, {});
    if (!is_solving()) return events;
    const Deadline deadline(budget_ * share_for_solving);
    // Breaks come first, so that none is made in the update of its warning.
    if (has_time_passed && events.empty()) make_due_breaks(events);
    while ((job_ || begin_job()) && advance_job(deadline)) {
        finish_job(events);
        save();
        if (workers_ == nullptr && deadline.passed()) break;
    }
    return events;
}

}  // namespace karst::detail
