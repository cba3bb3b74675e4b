#include "game/session.hpp"

#include <algorithm>
#include <thread>

#include "game/stopwatch.hpp"

namespace karst::game {

Result<> Session::play(const WalkInput& input, double seconds) {
    Stopwatch clock;
    for (double left = seconds; left > 0;) {
        double slice = std::min(left, tick_seconds);
        if (role() != Role::local) {
            // Each datagram ends a wait, and very short steps would only cost the server time.
            constexpr double shortest_slice = 0.005;
            double waited = clock.lap();
            for (; waited < std::min(slice, shortest_slice); waited += clock.lap())
                std::this_thread::sleep_for(std::chrono::milliseconds(1));
            wait(slice - waited);
            slice = std::min(left, waited + clock.lap());
        }
        if (Result<> stepped = step(input, slice); !stepped) return stepped;
        left -= slice;
    }
    return {};
}

}  // namespace karst::game
