#include "bodies/body_sync.hpp"

#include <algorithm>
#include <cmath>

#include "core/checks.hpp"

namespace karst::detail {
namespace {

/// Metres of collision around a body, which outlast a few updates at any speed that it can have.
constexpr double ground_margin = 4;
/// Metres under all static volumes at which a body has left the world.
constexpr double abyss = 500;

WorldPos centre_of_mass(const Motion& motion) {
    return motion.state.transform.to_world(motion.centre);
}

bool is_sound(const BodyState& state) {
    return !Checks()
                .position({}, state.transform.position)
                .rotation({}, state.transform.rotation)
                .position({}, WorldPos{} + state.velocity)
                .position({}, WorldPos{} + state.spin)
                .failed();
}

}  // namespace

BodySync::~BodySync() {
    for (const auto& [id, entry] : entries_) {
        if (entry.is_known) physics_->remove_body(id);
    }
}

void BodySync::prepare(bool is_authority) {
    std::vector<VolumeId> crumbs;
    for (auto& [id, entry] : entries_) {
        const VolumeDef& def = entry.volume.def();
        entry.is_simulated = is_authority || !entry.volume.traits().is_replicated;
        if (entry.is_reshaped && entry.shape.refresh()) {
            const std::int64_t least = std::max<std::int64_t>(def.collapse.fragments.min_voxels, 1);
            if (entry.is_simulated && entry.shape.voxels() < least) crumbs.push_back(id);
            reshape(entry);
        }
        if (!entry.is_simulated) continue;
        Motion motion = *entry.volume.motion();
        if (entry.is_known) {
            streamer_.viewers().keep_for(
                id, ViewerDef::character(centre_of_mass(motion),
                                         std::ceil(entry.radius) + ground_margin));
        } else if (!motion.is_resting() && !entry.is_reshaped) {
            motion.state.mode = BodyState::Mode::resting;
            volumes_.pose(id, motion);
        }
    }
    for (const VolumeId id : crumbs) fragment_set_.remove(id);
}

void BodySync::step(double seconds) {
    if (physics_ == nullptr) return;
    for (const MeshBatch& batch : streamer_.collision().take_batches()) physics_->apply(batch);
    for (auto& [id, entry] : entries_) {
        if (!entry.is_known) continue;
        const bool is_held = !entry.is_simulated || !has_ground(entry, seconds);
        if (is_held == entry.is_held && entry.told == entry.volume.pose_revision()) continue;
        entry.is_held = is_held;
        entry.told = entry.volume.pose_revision();
        physics_->set_state(state_of(entry));
    }
    const std::vector<BodyState> states = physics_->step(seconds);
    if (states.empty()) return;
    double lowest = 0;
    for (const VolumeState& volume : volumes_.all()) {
        if (!volume.motion())
            lowest = std::min(lowest, volume.frame().to_world(volume.base().room()).min.y);
    }
    for (const BodyState& state : states) take(state, lowest - abyss);
}

std::vector<Fragment> BodySync::fragments() {
    std::vector<Fragment> fragments;
    for (auto& [id, entry] : entries_) {
        if (!entry.volume.traits().has_parent || !entry.shape.refresh() ||
            entry.shape.voxels() == 0)
            continue;
        const Body& body = entry.shape.mass();
        const Motion& motion = *entry.volume.motion();
        const WorldPos centre = motion.state.transform.to_world(body.centre);
        fragments.push_back({.id = id,
                             .mass = body.mass,
                             .centre = centre,
                             .velocity = motion.velocity_at(centre),
                             .is_cosmetic = body.is_cosmetic,
                             .is_resting = motion.is_resting()});
        entry.volume.report(entry.shape.census(), fragments.back().amounts);
    }
    return fragments;
}

void BodySync::follow(const Commit& commit) {
    for (const Commit::Chunks& chunks : commit.chunks) {
        const auto found = entries_.find(chunks.volume.id());
        if (found == entries_.end()) continue;
        for (const ChangedChunk& change : chunks.changes) found->second.shape.mark(change.box);
        found->second.is_reshaped = true;
    }
}

void BodySync::follow(const VolumeState& volume, VolumeChange change) {
    if (change == VolumeChange::removed || !volume.motion()) return forget(volume.id());
    entries_.try_emplace(volume.id(), volume, streamer_.collision().next_round());
}

void BodySync::forget(VolumeId id) {
    const auto entry = entries_.extract(id);
    if (entry && entry.mapped().is_known) withdraw(entry.mapped());
}

void BodySync::reshape(Entry& entry) {
    const VolumeId id = entry.volume.id();
    entry.is_reshaped = false;
    Motion motion = *entry.volume.motion();
    const Vec3 centre = entry.shape.mass().centre;
    motion.state.velocity = motion.velocity_at(motion.state.transform.to_world(centre));
    motion.centre = centre;
    if (entry.is_simulated) motion.state.mode = BodyState::Mode::moving;
    volumes_.pose(id, motion);
    if (physics_ == nullptr) return;

    const Body body = entry.shape.with_hulls();
    entry.radius = 0;
    for (const std::vector<Vec3>& hull : body.hulls) {
        for (const Vec3 point : hull) entry.radius = std::max(entry.radius, length(point - centre));
    }
    const bool was_known = std::exchange(entry.is_known, !body.hulls.empty());
    entry.told = entry.volume.pose_revision();
    if (entry.is_known) return physics_->set_body(body, state_of(entry));
    if (was_known) withdraw(entry);
}

void BodySync::withdraw(Entry& entry) {
    physics_->remove_body(entry.volume.id());
    streamer_.viewers().keep_for(entry.volume.id(), {});
    entry.is_known = false;
}

bool BodySync::has_ground(const Entry& entry, double seconds) const {
    const Motion& motion = *entry.volume.motion();
    if (motion.is_resting() && !entry.is_held) return true;
    const MeshQueue& collision = streamer_.collision();
    if (collision.has_edits() && collision.delivered() < entry.clear_at) return false;
    const double ahead = std::min(length(motion.state.velocity) * seconds + 0.25, ground_margin);
    const Result<bool> is_ready =
        streamer_.readiness().is_ready(Sphere{centre_of_mass(motion), entry.radius + ahead});
    return is_ready && *is_ready;
}

BodyState BodySync::state_of(const Entry& entry) const {
    BodyState state = entry.volume.motion()->state;
    if (entry.is_held) state.mode = BodyState::Mode::held;
    return state;
}

void BodySync::take(const BodyState& state, double lowest) {
    const auto found = entries_.find(state.id);
    if (found == entries_.end() || found->second.is_held) return;
    Entry& entry = found->second;
    if (is_sound(state) && state.transform.position.y >= lowest) {
        volumes_.pose(state.id, Motion{state, entry.volume.motion()->centre});
        entry.told = entry.volume.pose_revision();
        entry.clear_at = 0;
    } else if (entry.volume.traits().has_parent) {
        fragment_set_.remove(state.id);
    } else {
        withdraw(entry);
    }
}

}  // namespace karst::detail
