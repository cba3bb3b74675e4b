#include "net/poses.hpp"

#include <algorithm>
#include <cmath>

#include "core/checks.hpp"
#include "core/maths.hpp"
#include "net/protocol.hpp"
#include "save/catalogue.hpp"

namespace karst::detail {
namespace {

constexpr double steps_per_metre = 1000, steps_per_unit = 8191;
constexpr std::size_t max_track = 64;

enum class MotionForm : std::uint8_t { none, moving, resting, held, held_body };

MotionForm form_of(const VolumeState& volume) {
    const std::optional<Motion>& motion = volume.motion();
    if (volume.is_held()) return motion ? MotionForm::held_body : MotionForm::held;
    if (!motion) return MotionForm::none;
    return motion->is_resting() ? MotionForm::resting : MotionForm::moving;
}

Transform between(const Transform& a, const Transform& b, double share) {
    const Rotation p = a.rotation;
    const Rotation q = b.rotation;
    const double to = p.x * q.x + p.y * q.y + p.z * q.z + p.w * q.w < 0 ? -share : share;
    const double from = 1 - share;
    return {a.position + (b.position - a.position) * share,
            unit({p.x * from + q.x * to, p.y * from + q.y * to, p.z * from + q.z * to,
                  p.w * from + q.w * to})};
}

}  // namespace

void write_pose(ByteWriter& out, const VolumeState& volume) {
    const auto& [position, turn] = volume.frame().transform();
    out.natural(volume.id().value);
    for (const double metres : parts(position - volume.def().position))
        out.integer(std::llround(metres * steps_per_metre));
    for (const double part : {turn.x, turn.y, turn.z, turn.w})
        out.integer(std::llround(part * steps_per_unit));
}

void write_motion(ByteWriter& out, const VolumeState& volume, double time) {
    const std::optional<Motion>& motion = volume.motion();
    out.natural(static_cast<std::uint64_t>(form_of(volume)));
    if (!motion) return;
    write_time(out, time);
    write_place(out, motion->state.transform);
}

void PoseTracks::receive_poses(ByteReader& in) {
    const double time = read_time(in);
    const auto number = [&](double steps, double most) {
        return static_cast<double>(in.integer(static_cast<std::int64_t>(steps * most))) / steps;
    };
    const auto metres = [&] { return number(steps_per_metre, 2 * max_coordinate); };
    const auto part = [&] { return number(steps_per_unit, 1); };
    while (!in.at_end() && !in.failed()) {
        const auto id = read_id<VolumeId>(in);
        const Vec3 offset{metres(), metres(), metres()};
        const Rotation turn{part(), part(), part(), part()};
        const auto track = tracks_.find(id);
        const VolumeState* volume = volumes_.find(id);
        // A packet may overtake its volume.
        if (track == tracks_.end() || volume == nullptr || time <= track->second.exact_at) continue;
        const Transform pose{volume->def().position + offset, unit(turn)};
        if (Checks().position({}, pose.position).rotation({}, pose.rotation).failed())
            return in.fail();
        auto& poses = track->second.poses;
        if (poses.empty())
            poses[std::max(time - pose_interval, track->second.exact_at)] =
                volume->frame().transform();
        poses[time] = pose;
        if (poses.size() > max_track) poses.erase(poses.begin());
    }
}

void PoseTracks::receive_motion(ByteReader& in, const VolumeState& volume) {
    const MotionForm form = in.choice(MotionForm::held_body);
    const bool is_body = form != MotionForm::none && form != MotionForm::held;
    if ((form != MotionForm::none && !volume.traits().is_object) ||
        (!is_body && volume.traits().has_parent))
        return in.fail();
    volumes_.set_held(volume.id(), form == MotionForm::held || form == MotionForm::held_body);
    if (!is_body) {
        tracks_.erase(volume.id());
        if (volume.motion()) volumes_.pose(volume.id(), {});
        return;
    }
    tracks_[volume.id()] = {read_time(in)};
    const BodyState state{
        .id = volume.id(),
        .transform = read_place(in),
        .mode = form == MotionForm::moving ? BodyState::Mode::moving : BodyState::Mode::resting};
    if (!in.failed())
        volumes_.pose(volume.id(), Motion{state, volume.motion().value_or(Motion{}).centre});
}

void PoseTracks::show(double time) {
    std::erase_if(tracks_, [&](const auto& it) { return volumes_.find(it.first) == nullptr; });
    for (auto& [id, track] : tracks_) {
        auto& poses = track.poses;
        while (poses.size() > 2 && std::next(poses.begin())->first <= time)
            poses.erase(poses.begin());
        if (poses.size() < 2 || time <= poses.begin()->first) continue;
        const auto& [then, from] = *poses.begin();
        const auto& [later, to] = *std::next(poses.begin());
        const Vec3 centre = volumes_[id].motion()->centre;
        const Vec3 velocity = (to.to_world(centre) - from.to_world(centre)) / (later - then);
        volumes_.pose(
            id,
            Motion{{id, between(from, to, std::min(1.0, (time - then) / (later - then))), velocity},
                   centre});
        if (time >= later) poses.clear();
    }
}

}  // namespace karst::detail
