#include "game/speed_limit.hpp"

#include <algorithm>

#include "game/walker.hpp"

namespace karst::game {

void SpeedLimit::pass(double seconds) {
    saved_seconds_ = std::min(saved_seconds_ + seconds, most_saved_seconds);
}

bool SpeedLimit::allow(WorldPos from, WorldPos to) {
    // A tenth over the walker's speeds, for the push of a wall and for clocks that disagree.
    constexpr double margin = 1.1;
    constexpr double max_climb_speed = 2 * Walker::max_speed;

    const Vec3 move = to - from;
    const double seconds = std::max({length({move.x, 0, move.z}) / Walker::max_speed,
                                     move.y / max_climb_speed, -move.y / Walker::max_fall_speed}) /
                           margin;
    if (!(seconds <= saved_seconds_)) return false;
    saved_seconds_ -= seconds;
    return true;
}

}  // namespace karst::game
