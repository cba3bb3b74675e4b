#include "game/session.hpp"

#include <algorithm>

#include "game/stopwatch.hpp"

namespace karst::game {

Result<> Session::play(const WalkInput& input, double seconds) {
    Stopwatch clock;
    for (double left = seconds; left > 0;) {
        double slice = std::min(left, tick_seconds);
        if (role() != Role::local) {
            wait(slice);
            slice = std::min(left, clock.lap());
        }
        if (Result<> stepped = step(input, slice); !stepped) return stepped;
        left -= slice;
    }
    return {};
}

}  // namespace karst::game
