#pragma once

#include <vector>

#include "game/messages.hpp"

namespace karst::game {

/// A client's player on the server. It moves by the client's strides, each of which spends the time
/// that it takes, so no client outruns the server's clock.
class RemoteWalker {
public:
    /// A lossy link holds strides back and then delivers them together, so time can be saved up.
    static constexpr double most_saved_seconds = 4;

    explicit RemoteWalker(WorldPos feet) : walker_(feet) {}

    const Walker& walker() const { return walker_; }
    std::uint32_t strides_done() const { return done_; }

    // These two only note the steps to take.
    /// One who sends nothing still falls.
    void pass(double seconds);
    /// One that there is no time for counts as done, and moves nothing.
    void add(const InputStep& stride);

    bool has_steps() const { return !steps_.empty(); }
    void take_steps(const WalkableGround& land);
    /// There is no ground for them.
    void skip_steps() { steps_.clear(); }
    void move_to(WorldPos feet) { walker_.move_to(feet); }

private:
    Walker walker_;
    double saved_seconds_ = 1, silent_seconds_ = 0;
    std::uint32_t done_ = 0;
    std::vector<InputStep> steps_;
};

}  // namespace karst::game
