#pragma once

#include <deque>
#include <utility>

#include "game/messages.hpp"

namespace karst::game {

/// A client's own player. It moves at once, and is put right where the server has it elsewhere.
class PredictedWalker {
public:
    explicit PredictedWalker(const PlayerSnapshot& first);

    const Walker& walker() const { return walker_; }
    /// Times that the server had it elsewhere.
    std::int64_t corrections() const { return corrections_; }

    void step(const WalkableGround& land, const MoverInput& input, double seconds);
    /// Those that the server has not been sent.
    InputHistory take_strides() { return std::exchange(unsent_, {}); }

    /// Goes on from the server's state with the strides that it had yet to run.
    void correct(const WalkableGround& land, const PlayerSnapshot& sighting);

    // For a player with no ground to predict on.
    void ask(const MoverInput& input, double seconds);
    void follow(const PlayerSnapshot& sighting) { walker_.set_state(sighting.state); }

private:
    struct Pending {
        InputStep stride;
        MoverState after;
    };

    Walker walker_;
    MoverState expected_;  ///< After the strides that are done.
    std::uint32_t done_ = 0;
    std::deque<Pending> pending_;
    InputHistory unsent_;
    std::int64_t corrections_ = 0;
};

}  // namespace karst::game
