#include "game/walker.hpp"

#include <algorithm>

#include "game/floor_height.hpp"

namespace karst::game {
namespace {

constexpr double gravity = 20;    // Twice the Earth's, which feels floaty in the first person.
constexpr double jump_speed = 7;  // Clears 1.2 m.
constexpr double longest_substep = 0.05;
constexpr double longest_stride = 0.2;
constexpr double step_down = 0.35;  // The feet follow ground that drops away by this much.
constexpr double wall_slack = 0.02;

static_assert(longest_stride < body_radius - wall_slack,
              "a stride must end before any wall that the body has not felt yet");

Vec3 level_velocity(Vec3 wanted) {
    wanted.y = 0;
    const double speed = length(wanted);
    if (!std::isfinite(speed)) return {};
    return speed > Walker::max_speed ? wanted * (Walker::max_speed / speed) : wanted;
}

}  // namespace

WorldPos Walker::eye() const { return above(feet_, eye_height); }

Capsule Walker::body() const {
    return {above(feet_, body_radius), above(feet_, body_height - body_radius), body_radius};
}

void Walker::move_to(WorldPos feet) { set_state({feet}); }

void Walker::set_state(const State& state) {
    feet_ = state.feet;
    fall_speed_ = state.fall_speed;
    on_ground_ = state.on_ground;
}

void Walker::step(const WalkableGround& land, const WalkInput& input, double seconds) {
    const WalkInput wanted{level_velocity(input.velocity), input.jump};
    const bool idle = wanted.velocity == Vec3{} && !wanted.jump;
    if (idle && !on_ground_ && feet_ == home_ && !standing_place(land, feet_)) return;

    const double substeps = std::ceil(
        std::max(seconds / longest_substep, seconds * length(wanted.velocity) / longest_stride));
    for (std::int64_t done = 0; static_cast<double>(done) < substeps; ++done) {
        advance(land, wanted, seconds / substeps);
        if (idle && on_ground_) return;
    }
}

void Walker::advance(const WalkableGround& land, const WalkInput& input, double seconds) {
    if (const WorldPos free = free_place(land, feet_); free != feet_) move_to(free);
    // Walls push only a body in motion, so one that stands on a slope stays where it is.
    if (input.velocity != Vec3{} || !on_ground_) stride(land, input.velocity * seconds);
    if (input.jump && on_ground_) {
        fall_speed_ = -jump_speed;
        on_ground_ = false;
    }
    fall(land, seconds);
    if (!on_ground_ && land.is_under_all(feet_)) move_to(starting_place(land, home_));
}

void Walker::stride(const WalkableGround& land, Vec3 offset) {
    WorldPos next = feet_ + offset;
    Vec3 push = wall_push(land, next);
    if (on_ground_ && push != Vec3{}) {
        if (const auto top = place_on_cube(land, feet_, normalized(offset))) {
            feet_ = *top;
            return;
        }
    }
    // Each round frees the body from one wall; a corner has two or three.
    for (int round = 0; round < 4 && length(push) > 1e-6; ++round) {
        next = next + push;
        push = wall_push(land, next);
    }
    // A body that rock has closed in on may still move to where it has more room.
    const double squeeze = length(push);
    if (squeeze > wall_slack && squeeze >= length(wall_push(land, feet_))) return;
    const double floor = floor_height(land, next, 0).value_or(next.y);
    if (headroom(land, {next.x, floor, next.z}, 0) >= 0) feet_ = next;
}

void Walker::fall(const WalkableGround& land, double seconds) {
    const double speed = std::min(fall_speed_ + gravity * seconds, max_fall_speed);
    double drop = (fall_speed_ + speed) / 2 * seconds;
    fall_speed_ = speed;
    if (drop < 0) {
        // A hair under the ceiling, so that rounding does not count the head as inside it.
        const double room = std::max(0.0, headroom(land, feet_, wall_slack - drop) - wall_slack);
        if (room < -drop - 1e-9) {
            drop = -room;
            fall_speed_ = 0;
        }
        feet_.y = floor_height(land, above(feet_, -drop), 0).value_or(feet_.y - drop);
        return;
    }
    const auto floor = floor_height(land, feet_, on_ground_ ? step_down : drop);
    on_ground_ = floor.has_value();
    if (!floor) {
        feet_.y -= drop;
        return;
    }
    fall_speed_ = 0;
    // Rays from two heights round differently, and a player at rest should report no movement.
    if (std::abs(*floor - feet_.y) > 1e-3) feet_.y = *floor;
}

}  // namespace karst::game
