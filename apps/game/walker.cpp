#include "game/walker.hpp"

#include <algorithm>

#include "game/spawn_places.hpp"

namespace karst::game {

void Walker::walk(const WalkableGround& land, const MoverInput& input, double seconds) {
    // A fall off the world is noticed after each step.
    constexpr double longest_step = 0.25;
    const bool is_idle = input.velocity.x == 0 && input.velocity.z == 0 && !input.jump;
    if (is_idle && !on_ground() && feet() == home_ && !game::standing_place(land, home_)) return;

    const MoverObstacles obstacles = land.obstacles();
    for (double left = seconds; left > 0; left -= longest_step) {
        if (!step(land.rock(), input, std::min(left, longest_step), obstacles)) return;
        if (is_plunging() && land.is_under_all(feet())) move_to(starting_place(land, home_));
        if (is_idle && on_ground()) return;
    }
}

}  // namespace karst::game
