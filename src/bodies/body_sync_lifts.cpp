// Which bodies may have come to lie inside something, and getting those out.

#include <algorithm>

#include "bodies/body_sync.hpp"
#include "bodies/burial.hpp"
#include "core/bounds.hpp"

namespace karst::detail {
namespace {

/// The middle of a moving body is tested once in so many updates.
constexpr std::uint32_t updates_between_tests = 8;
/// So many bodies are tested in an update, whatever the deadline.
constexpr int least_tests = 8;
/// A body that comes back into rock so often, with nothing to put it there, lies where no hull
/// reaches or has a physics that lets it pass. It is left there.
constexpr int most_lifts_undisturbed = 3;
constexpr std::size_t most_late_boxes = 64;

/// Of two bodies that overlap, the smaller gives way.
bool is_larger(const VolumeState& volume, const VolumeState& other) {
    const auto size_of = [](const VolumeState& it) {
        const double edge = it.frame().voxel_size();
        return it.bounds().count() * edge * edge * edge;
    };
    return std::pair(size_of(volume), other.id()) > std::pair(size_of(other), volume.id());
}

}  // namespace

void BodySync::note_new_rock(const VolumeState& volume, const VoxelBox& voxels) {
    if (physics_ == nullptr || voxels.empty()) return;
    Bounds box = volume.frame().to_world(voxels.grown(1));
    disturb(box);
    if (const auto body = entries_.find(volume.id()); body != entries_.end()) {
        body->second.lacks_hulls = !body->second.is_shaped();
        return;
    }
    if (late_rock_.size() == most_late_boxes) {
        for (const LateRock& rock : std::exchange(late_rock_, {})) box = joined(box, rock.box);
    }
    late_rock_.push_back({box, streamer_.collision().next_round()});
}

void BodySync::disturb(const Bounds& box) {
    if (physics_ == nullptr || entries_.empty()) return;
    const auto mark = [&](Entry& entry) {
        const VolumeState& body = entry.volume;
        if (!is_own(entry) || !bounds_meet(body.frame().to_world(body.bounds()), box)) return;
        entry.check = Check::disturbed;
        awake_.emplace(body.id(), &entry);
    };
    for (const VolumeState* volume : volumes_.around(box)) {
        if (const auto body = entries_.find(volume->id()); body != entries_.end())
            mark(body->second);
    }
    for (auto it = entries_.lower_bound(VolumeSet::first_debris); it != entries_.end(); ++it)
        mark(it->second);
}

void BodySync::lift_buried(const Deadline& deadline) {
    const Burial::Filter ground = std::bind_front(&BodySync::is_ground, this);
    std::vector<Entry*> due;
    for (const auto& [id, entry] : awake_) {
        if (!entry->is_known || !is_simulated(*entry) || entry->lacks_hulls) continue;
        // Nothing pushes a body out of solid rock, so it would fall through all of the ground.
        if (entry->check == Check::none && (updates_ + id.value) % updates_between_tests == 0) {
            const Result<bool> is_buried =
                Burial(volumes_, entry->volume, entry->shape.built(), ground).is_middle_buried();
            if (is_buried && *is_buried) entry->check = Check::sunk;
        }
        if (entry->check != Check::none) due.push_back(entry);
    }
    // The lowest first, so that a stack stays in its order.
    std::ranges::stable_sort(due, {}, [](const Entry* entry) { return entry->sphere().centre.y; });
    int tests = 0;
    for (Entry* entry : due) {
        if (++tests > least_tests && deadline.passed()) return;
        if (lift(*entry)) entry->check = Check::none;
    }
}

Result<> BodySync::lift(Entry& entry) {
    const VolumeState& body = entry.volume;
    const auto is_other_body = [&](const VolumeState& other) {
        return other.motion() && !other.is_held() && body.traits().is_replicated &&
               physics_->collides_with(other.collision_layer());
    };
    const auto among = [&](Burial::Filter counts) {
        return Burial(volumes_, body, entry.shape.built(), std::move(counts));
    };
    const Result<bool> is_in_body = among([&](const VolumeState& other) {
                                        return is_other_body(other) && is_larger(other, body);
                                    }).is_buried();
    if (!is_in_body) return is_in_body.error();
    const Result<bool> is_buried =
        *is_in_body ? is_in_body : among(std::bind_front(&BodySync::is_ground, this)).is_buried();
    if (!is_buried) return is_buried.error();
    const bool is_undisturbed = *is_buried && entry.check != Check::disturbed;
    if (!is_undisturbed) entry.lifts_undisturbed = 0;
    if (!*is_buried || entry.lifts_undisturbed >= most_lifts_undisturbed) return {};

    const std::vector<VolumeId> load = *is_in_body ? std::vector<VolumeId>() : load_of(body.id());
    const Result<Vec3> way =
        among([&](const VolumeState& other) {
            return is_ground(other) ||
                   (is_other_body(other) && std::ranges::count(load, other.id()) == 0);
        }).way_out();
    if (!way) return way.error();
    entry.lifts_undisturbed += is_undisturbed ? 1 : 0;
    const Transform from = body.frame().transform();
    const Transform to{from.position + *way, from.rotation};
    pose(entry, Motion{{body.id(), to}, body.motion()->centre});
    entry.is_displaced = true;
    carry(load, from, to);
    // Its probes may all have missed a smaller body there.
    if (body.traits().is_replicated) disturb(body.frame().to_world(body.bounds()));
    return {};
}

bool BodySync::is_ground(const VolumeState& volume) const {
    return (!volume.motion() || volume.is_held()) &&
           physics_->collides_with(volume.collision_layer());
}

}  // namespace karst::detail
