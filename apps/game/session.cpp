#include "game/session.hpp"

#include <algorithm>
#include <thread>

#include "game/stopwatch.hpp"

namespace karst::game {

Result<> Session::play(const MoverInput& input, double seconds) {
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
        } else {
            // Time passes at once here, and would leave the workers behind.
            pathfinder_.finish(world());
            world().structure().finish_solving();
            if (!world().fragments().empty() ||
                std::ranges::any_of(world().volumes(), &Volume::is_body))
                world().finish_meshing();
        }
        if (Result<> stepped = step(input, slice); !stepped) return stepped;
        left -= slice;
    }
    return {};
}

Result<Path> Session::find_path(WorldPos from, WorldPos to, double max_detour) {
    update_world(0);
    return pathfinder_.search(land(), from, to, max_detour);
}

void Session::keep_navigation_at_player() {
    constexpr double reach = 16;
    const Bounds area = Navigation::around(player().feet(), reach);
    // It fails only too far from where the mesh began, and then there is none to show.
    if (const Result<Navigation*> mesh = pathfinder_.open(land()))
        static_cast<void>((*mesh)->keep({&area, 1}));
}

}  // namespace karst::game
