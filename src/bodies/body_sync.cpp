#include "bodies/body_sync.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/bounds.hpp"
#include "core/checks.hpp"

namespace karst::detail {
namespace {

/// Metres of collision around a slow body. A fast one has a multiple of it.
constexpr double ground_margin = 4;
/// Metres that a body moves before its collision follows it.
constexpr double ground_leeway = 1;
/// Metres under all static volumes at which a body has left the world.
constexpr double abyss = 500;
/// So many bodies get their turn in an update, whatever the deadline.
constexpr int least_builds = 8;

bool is_sound(const BodyState& state) {
    return !Checks()
                .position({}, state.transform.position)
                .rotation({}, state.transform.rotation)
                .position({}, WorldPos{} + state.velocity)
                .position({}, WorldPos{} + state.spin)
                .failed();
}

/// The metres that it may cover in one update, with room for gravity and a blow.
double travel_of(const Motion& motion, double seconds) {
    constexpr double longest_step = 0.25, furthest = 16;
    const double speed = length(motion.state.velocity) + 3;
    return std::min(speed * std::min(seconds, longest_step) + 0.2, furthest);
}

/// Whether its surface has come further out anywhere.
bool adds_rock(const ChangedChunk& change) {
    const auto [first, last] = slices_of(change.box);
    int rises = 0;
    for (std::size_t i = first; i < last; ++i)
        rises += change.after->distance[i] < change.before->distance[i] ? 1 : 0;
    return rises > 0;
}

}  // namespace

Sphere BodySync::Entry::sphere() const {
    return {volume.frame().transform().to_world(shape.built().body.centre), shape.built().radius};
}

BodySync::~BodySync() {
    for (const auto& [id, entry] : entries_) {
        if (entry.is_known) physics_->remove_body(id);
    }
}

void BodySync::follow(const Commit& commit) {
    if (entries_.empty()) return;
    for (const auto& [volume, box] : commit.rebased) note_new_rock(volume, box);
    for (const Commit::Chunks& chunks : commit.chunks) {
        const auto body = entries_.find(chunks.volume.id());
        VoxelBox risen;
        for (const ChangedChunk& change : chunks.changes) {
            if (body != entries_.end()) body->second.shape.mark(change.box);
            if (physics_ != nullptr && adds_rock(change)) risen = risen | change.box;
        }
        if (body != entries_.end()) awake_.emplace(body->first, &body->second);
        note_new_rock(chunks.volume, risen);
    }
    for (const std::shared_ptr<FallenPart>& fall : commit.fallen) {
        if (const auto parent = entries_.find(fall->fragment.parent); parent != entries_.end())
            parent->second.lacks_hulls = !parent->second.is_shaped();
    }
}

void BodySync::follow(const VolumeState& volume, VolumeChange change) {
    if (is_posing_) return;
    if (change == VolumeChange::removed) return forget(volume.id());
    if (volume.motion()) return follow_pose(volume);
    forget(volume.id());
    disturb(volume.frame().to_world(volume.base().room()));
}

void BodySync::prepare(double seconds, bool is_authority) {
    is_authority_ = is_authority;
    ++updates_;
    std::erase_if(awake_, [&](const auto& it) { return is_idle(*it.second); });
    const Deadline deadline = std::exchange(is_finishing_, false)
                                  ? Deadline::never()
                                  : Deadline(streamer_.budget().edits);
    build_shapes(deadline);
    if (physics_ != nullptr) lift_buried(deadline);
    for (const auto& [id, entry] : awake_) {
        if (!is_simulated(*entry)) continue;
        Motion motion = *entry->volume.motion();
        if (entry->is_known) {
            keep_ground(*entry, seconds);
        } else if (!motion.is_resting() && (physics_ == nullptr || entry->is_shaped())) {
            motion.state.mode = BodyState::Mode::resting;
            pose(*entry, motion);
        }
    }
}

void BodySync::step(double seconds) {
    impacts_.clear();
    settled_.clear();
    left_world_.clear();
    if (physics_ == nullptr) return;
    MeshQueue& collision = streamer_.collision();
    for (const MeshBatch& batch : collision.take_batches()) physics_->apply(batch);
    std::erase_if(late_rock_, [&](const LateRock& rock) {
        return !collision.has_edits() || collision.delivered() >= rock.round;
    });
    const bool are_hulls_late =
        std::ranges::any_of(awake_, [](const auto& it) { return it.second->lacks_hulls; });
    for (const auto& [id, entry] : awake_) {
        if (entry->is_known) tell_state(*entry, !may_move(*entry, seconds, are_hulls_late));
    }
    for (const BodyState& state : physics_->step(seconds)) take(state);
    float_bodies(seconds);
    impacts_ = physics_->impacts();
    for (Impact& impact : impacts_) add_materials(impact);
}

void BodySync::finish() {
    is_finishing_ = !awake_.empty();
    for (const auto& [id, entry] : awake_) {
        if (entry->shape.finish() && is_simulated(*entry) && !entry->ground &&
            !entry->shape.built().body.hulls.empty())
            keep_ground(*entry, 0);
    }
}

std::vector<Fragment> BodySync::fragments() {
    std::vector<Fragment> fragments;
    for (auto& [id, entry] : entries_) {
        if (!entry.volume.traits().has_parent) continue;
        const bool is_read = bool{entry.shape.finish()};
        const BuiltShape& shape = entry.shape.built();
        if (is_read && shape.voxels == 0) continue;
        const Motion& motion = *entry.volume.motion();
        const WorldPos centre =
            motion.state.transform.to_world(is_read ? shape.body.centre : motion.centre);
        fragments.push_back({.id = id,
                             .mass = shape.body.mass,
                             .centre = centre,
                             .velocity = motion.velocity_at(centre),
                             .is_cosmetic = !entry.volume.traits().is_replicated,
                             .is_resting = motion.is_resting()});
        entry.volume.report(shape.census, fragments.back().amounts);
    }
    return fragments;
}

bool BodySync::is_idle(const Entry& entry) const {
    if (!entry.is_shaped()) return false;
    const bool is_resting = entry.volume.motion()->is_resting();
    if (!entry.is_known) return is_resting || !is_simulated(entry);
    return entry.told == entry.volume.pose_revision() &&
           (!is_simulated(entry) || (is_resting && !entry.is_held && entry.check == Check::none));
}

void BodySync::follow_pose(const VolumeState& volume) {
    const auto [found, is_new] = entries_.try_emplace(volume.id(), volume, physics_ != nullptr,
                                                      streamer_.collision().next_round());
    Entry& entry = found->second;
    awake_.emplace(volume.id(), &entry);
    if (volume.is_held() && std::exchange(entry.ground, {}))
        streamer_.viewers().keep_for(volume.id(), {});
    const Transform before = std::exchange(entry.place, volume.frame().transform());
    const bool has_moved =
        before.position != entry.place.position || before.rotation != entry.place.rotation;
    if (!is_own(entry) || (!is_new && !has_moved)) return;
    entry.is_displaced = true;
    entry.check = Check::disturbed;
    if (volume.traits().is_replicated) disturb(volume.frame().to_world(volume.bounds()));
}

void BodySync::forget(VolumeId id) {
    awake_.erase(id);
    const auto entry = entries_.extract(id);
    if (entry) withdraw(entry.mapped());
}

void BodySync::remove(VolumeId id) {
    static_cast<void>(loader_.dismiss(id, SavedVolume::State::removed));
}

void BodySync::pose(Entry& entry, const Motion& motion) {
    is_posing_ = true;
    volumes_.pose(entry.volume.id(), motion);
    is_posing_ = false;
    entry.place = entry.volume.frame().transform();
    awake_.emplace(entry.volume.id(), &entry);
}

void BodySync::build_shapes(const Deadline& deadline) {
    std::vector<VolumeId> crumbs;
    int turns = 0;
    for (const auto& [id, entry] : awake_) {
        if (entry->is_shaped()) continue;
        if (++turns > least_builds && deadline.passed()) break;
        BodyShape& shape = entry->shape;
        // One whose voxels have yet to be read is tried again.
        static_cast<void>(workers_ != nullptr && !deadline.is_never() ? shape.hand_to(*workers_)
                          : deadline.is_never()                       ? shape.finish()
                                                                      : shape.work(deadline));
        if (entry->builds_taken == shape.builds()) continue;
        take_shape(*entry);
        const std::int64_t least = entry->volume.def().collapse.fragments.min_voxels;
        if (entry->volume.traits().has_parent && is_own(*entry) && shape.is_current() &&
            shape.built().voxels < std::max<std::int64_t>(least, 1))
            crumbs.push_back(id);
    }
    for (const VolumeId id : crumbs) remove(id);
}

void BodySync::take_shape(Entry& entry) {
    const Body& body = entry.shape.built().body;
    entry.builds_taken = entry.shape.builds();
    entry.lacks_hulls = entry.lacks_hulls && !entry.shape.is_current();
    Motion motion = *entry.volume.motion();
    motion.state.velocity = motion.velocity_at(motion.state.transform.to_world(body.centre));
    motion.centre = body.centre;
    if (is_simulated(entry)) motion.state.mode = BodyState::Mode::moving;
    pose(entry, motion);
    if (body.hulls.empty()) return withdraw(entry);
    entry.is_known = true;
    entry.told = entry.volume.pose_revision();
    if (entry.is_held) motion.state.mode = BodyState::Mode::held;
    physics_->set_body(body, motion.state);
}

void BodySync::withdraw(Entry& entry) {
    if (std::exchange(entry.is_known, false)) physics_->remove_body(entry.volume.id());
    if (std::exchange(entry.ground, {})) streamer_.viewers().keep_for(entry.volume.id(), {});
}

void BodySync::keep_ground(Entry& entry, double seconds) {
    const Sphere body = entry.sphere();
    const double ahead = 2 * travel_of(*entry.volume.motion(), seconds) + ground_leeway;
    const double reach = std::ceil(body.radius) + std::ceil(ahead / ground_margin) * ground_margin;
    if (entry.ground && entry.ground->radius == reach &&
        length(entry.ground->centre - body.centre) < ground_leeway)
        return;
    entry.ground = {body.centre, reach};
    streamer_.viewers().keep_for(entry.volume.id(), ViewerDef::character(body.centre, reach));
}

bool BodySync::may_move(const Entry& entry, double seconds, bool are_hulls_late) const {
    // One that was posed after `prepare` is disturbed, and may have asked for no ground there.
    if (!is_simulated(entry) || entry.lacks_hulls || entry.check == Check::disturbed) return false;
    const MeshQueue& collision = streamer_.collision();
    if (collision.has_edits() && collision.delivered() < entry.clear_at) return false;

    const Motion& motion = *entry.volume.motion();
    Sphere reach = entry.sphere();
    reach.radius += travel_of(motion, seconds);
    const Bounds box = bounds_around(reach.centre, reach.radius);
    const auto is_near = [&](const LateRock& rock) { return bounds_meet(rock.box, box); };
    if (std::ranges::any_of(late_rock_, is_near)) return false;
    const auto lacks_hulls = [&](const VolumeState* other) {
        return other->motion() && entries_.at(other->id()).lacks_hulls &&
               bounds_meet(other->frame().to_world(other->bounds()), box);
    };
    if (are_hulls_late && entry.volume.traits().is_replicated &&
        std::ranges::any_of(volumes_.around(box), lacks_hulls))
        return false;
    return streamer_.readiness().is_ready(ViewerDef::character(reach.centre, reach.radius));
}

void BodySync::tell_state(Entry& entry, bool is_held) {
    if (is_held == entry.is_held && entry.told == entry.volume.pose_revision()) return;
    BodyState state = entry.volume.motion()->state;
    // What it rested on may have gone while it was held.
    if (is_held || entry.is_held)
        state.mode = is_held ? BodyState::Mode::held : BodyState::Mode::moving;
    entry.is_held = is_held;
    entry.told = entry.volume.pose_revision();
    physics_->set_state(state);
}

void BodySync::take(const BodyState& state) {
    const auto found = entries_.find(state.id);
    if (found == entries_.end() || found->second.is_held) return;
    Entry& entry = found->second;
    if (has_left_world(state)) {
        if (entry.volume.traits().is_replicated) left_world_.push_back(state.id);
        return remove(state.id);
    }
    pose(entry, Motion{state, entry.volume.motion()->centre});
    entry.told = entry.volume.pose_revision();
    entry.clear_at = 0;
    entry.is_displaced = false;
    if (state.mode != BodyState::Mode::resting) return;
    settled_.push_back(state.id);
    entry.check = std::max(entry.check, Check::at_rest);
}

bool BodySync::has_left_world(const BodyState& state) const {
    if (!is_sound(state)) return true;
    // The game's own ground may lie around the origin.
    const double top = state.transform.position.y + abyss;
    const auto is_lower = [&](const VolumeView& volume) {
        return !volume.motion() && volume.frame().to_world(volume.base().room()).min.y <= top;
    };
    return top < 0 && volumes_.finder().any(is_lower) == nullptr;
}

}  // namespace karst::detail
