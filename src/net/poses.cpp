#include "net/poses.hpp"

#include <algorithm>
#include <cmath>

#include "core/checks.hpp"
#include "core/maths.hpp"
#include "net/volume_receiver.hpp"
#include "save/catalogue.hpp"

namespace karst::detail {
namespace {

constexpr double steps_per_metre = 1000, steps_per_unit = 8191;
constexpr std::size_t max_track = 64;
/// A move that comes so many seconds after the last, or is faster, is a leap.
constexpr double longest_drive_step = 0.5, fastest_drive = 200;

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
    write_time(out, time);
    if (motion) write_place(out, motion->state.transform);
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

Result<> PoseTracks::move_home(const VolumeState& volume, const Transform& home, double time,
                               bool glides) {
    const auto is_at = [&](WorldPos position, Rotation rotation) {
        return home.position == position && home.rotation == rotation;
    };
    if (const auto found = drives_.find(volume.id()); found != drives_.end() && glides) {
        Drive& drive = found->second;
        const auto [then, last] = *drive.places.rbegin();
        if (is_at(last.position, last.rotation)) return {};
        if (time > then && time - then <= longest_drive_step &&
            length(home.position - last.position) <= fastest_drive * (time - then)) {
            drive.places[time] = home;
            drive.is_shown = false;
            if (drive.places.size() > max_track) drive.places.erase(drive.places.begin());
            return {};
        }
    }
    drives_.erase(volume.id());
    if (is_at(volume.def().position, volume.def().rotation)) return {};
    if (volume.traits().has_parent) return not_from_a_server();
    if (glides) drives_[volume.id()].places[time] = home;
    if (volume.motion()) volumes_.pose(volume.id(), {});
    return volumes_.move(volume.id(), home);
}

Result<> PoseTracks::receive_motion(ByteReader& in, const VolumeState& volume,
                                    const Transform& home) {
    const MotionForm form = in.choice(MotionForm::held_body);
    const double time = read_time(in);
    const bool is_body = form != MotionForm::none && form != MotionForm::held;
    if (in.failed() || (form != MotionForm::none && !volume.traits().is_object) ||
        (!is_body && volume.traits().has_parent))
        return not_from_a_server();
    if (auto moved = move_home(volume, home, time, !is_body && !volume.motion()); !moved)
        return moved;
    volumes_.set_held(volume.id(), form == MotionForm::held || form == MotionForm::held_body);
    if (!is_body) {
        tracks_.erase(volume.id());
        if (volume.motion()) volumes_.pose(volume.id(), {});
        return {};
    }
    tracks_[volume.id()] = {time};
    const BodyState state{
        .id = volume.id(),
        .transform = read_place(in),
        .mode = form == MotionForm::moving ? BodyState::Mode::moving : BodyState::Mode::resting};
    if (!in.failed())
        volumes_.pose(volume.id(), Motion{state, volume.motion().value_or(Motion{}).centre});
    return {};
}

void PoseTracks::forget(VolumeId volume) {
    tracks_.erase(volume);
    drives_.erase(volume);
}

void PoseTracks::finish_drives() {
    for (auto& [id, drive] : drives_) {
        drive.places.erase(drive.places.begin(), std::prev(drive.places.end()));
        if (!std::exchange(drive.is_shown, true))
            static_cast<void>(volumes_.move(id, drive.places.begin()->second));
    }
}

void PoseTracks::show(double time) {
    std::erase_if(drives_, [&](const auto& it) {
        return it.second.is_shown && time > it.second.places.rbegin()->first + longest_drive_step;
    });
    for (auto& [id, drive] : drives_) {
        auto& places = drive.places;
        while (places.size() > 1 && std::next(places.begin())->first <= time)
            places.erase(places.begin());
        const auto& [then, from] = *places.begin();
        if (drive.is_shown || time < then) continue;
        drive.is_shown = places.size() == 1;
        const auto& [later, to] = *std::next(places.begin(), drive.is_shown ? 0 : 1);
        static_cast<void>(volumes_.move(
            id, drive.is_shown ? from : between(from, to, (time - then) / (later - then))));
    }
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
