#include "game/last_save.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

#include <fmt/format.h>

#include "game/stopwatch.hpp"

namespace karst::game {

// The first try fills the journal. The others are for the sake of a server on another machine.
Result<> save_last(World& world, const SaveDef& def, const Log& log) {
    constexpr double longest_patience = 30;
    constexpr std::chrono::milliseconds between_saves{250};
    const double patience = std::min(def.lease_time, longest_patience);
    Stopwatch clock;
    double waited = 0;
    for (bool is_first = true;; is_first = false) {
        Result<> saved = world.save();
        if (saved) return saved;
        const auto& [code, message] = saved.error();
        waited += clock.lap();
        if (code != ErrorCode::io || waited > patience)
            return Error{code, "the last save failed: " + message};
        if (is_first) log(fmt::format("{}; trying again for {:g} s", message, patience));
        std::this_thread::sleep_for(between_saves);
    }
}

}  // namespace karst::game
