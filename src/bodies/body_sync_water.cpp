// Floating, sinking and drifting.

#include "bodies/body_sync.hpp"
#include "bodies/buoyancy.hpp"

namespace karst::detail {
namespace {

/// A body in still water goes to sleep when it has stayed within so many metres for so many
/// seconds.
constexpr double resting_leeway = 0.02, seconds_to_rest = 1;
constexpr double longest_push = 0.1;

}  // namespace

void BodySync::follow_water(const Bounds& box) {
    if (physics_ == nullptr || entries_.empty()) return;
    for (const VolumeState* volume : volumes_.around(box)) {
        const auto found = entries_.find(volume->id());
        if (found == entries_.end() || !found->second.is_known || !is_simulated(found->second))
            continue;
        Motion motion = *volume->motion();
        if (!motion.is_resting()) continue;
        motion.state.mode = BodyState::Mode::moving;
        pose(found->second, motion);
    }
}

// It follows the step at once, since an engine or a game may move a body between two updates.
// A physics engine puts no body to sleep that is pushed in each step, so this does.
void BodySync::float_bodies(double seconds) {
    const VolumeFinder finder = volumes_.finder();
    if (finder.water() == nullptr || seconds == 0) return;
    for (const auto& [id, entry] : awake_) {
        Motion motion = *entry->volume.motion();
        if (!entry->is_known || entry->is_held || !is_simulated(*entry) || motion.is_resting())
            continue;
        const BuiltShape& shape = entry->shape.built();
        const double size = entry->volume.frame().voxel_size();
        const auto push = push_of_water(finder, shape.body,
                                        static_cast<double>(shape.voxels) * size * size * size,
                                        motion, std::min(seconds, longest_push));
        if (!push) continue;
        const Transform& place = motion.state.transform;
        const auto has_moved = [&](Vec3 point) {
            return length(place.to_world(point) - entry->calm_place.to_world(point)) >
                   resting_leeway;
        };
        entry->calm_seconds += seconds;
        if (!push->is_still || has_moved(motion.centre + Vec3{shape.radius, 0, 0}) ||
            has_moved(motion.centre + Vec3{0, 0, shape.radius})) {
            entry->calm_place = place;
            entry->calm_seconds = 0;
        }
        if (entry->calm_seconds < seconds_to_rest) {
            motion.state = {id, place, push->velocity, push->spin};
        } else {
            motion.state = {id, place, {}, {}, BodyState::Mode::resting};
            entry->calm_seconds = 0;
            settled_.push_back(id);
        }
        pose(*entry, motion);
        tell_state(*entry, false);
    }
}

}  // namespace karst::detail
