#pragma once

#include <functional>

#include "game/session.hpp"
#include "game/stopwatch.hpp"

namespace karst::console {

/// Keeps a server's players playing while a command waits for the save or a query. It asks
/// `is_done` after each update of the world.
inline Result<> serve_until(game::Session& session, const std::function<bool()>& is_done,
                            double longest_wait_seconds = 90) {
    constexpr double turn_seconds = 0.003;
    game::Authority& authority = *session.authority();
    game::Stopwatch clock;
    for (double waited = 0; !is_done();) {
        if (Result<> wanted = authority.check_interruption(); !wanted) return wanted;
        if (waited > longest_wait_seconds)
            return Error{ErrorCode::io, "the save does not answer; try again later"};
        session.wait(turn_seconds);
        const double seconds = clock.lap();
        waited += seconds;
        if (Result<> stepped = session.step({}, seconds); !stepped) return stepped;
        if (is_done()) break;
        authority.update();
    }
    return {};
}

}  // namespace karst::console
