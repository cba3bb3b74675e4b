#include "game/predicted_walker.hpp"

#include <algorithm>
#include <cmath>

namespace karst::game {
namespace {

constexpr double tolerance_metres = 0.005;

InputStep next_stride(const MoverInput& input, double seconds) {
    return {std::min(static_cast<float>(seconds), InputStep::longest),
            static_cast<float>(input.velocity.x), static_cast<float>(input.velocity.z), input.jump,
            input.velocity.y < 0};
}

}  // namespace

PredictedWalker::PredictedWalker(const PlayerSnapshot& first)
    : walker_(first.state.feet), expected_(first.state) {
    walker_.set_state(first.state);
}

void PredictedWalker::step(const WalkableGround& land, const MoverInput& input, double seconds) {
    for (; seconds > 1e-6; seconds -= InputStep::longest) {
        const InputStep stride = next_stride(input, seconds);
        const MoverState before = walker_.state();
        walker_.walk(land, stride.input(), stride.seconds);
        if (walker_.state() == before) continue;
        pending_.push_back({stride, walker_.state()});
        unsent_.strides.push_back(stride);
    }
}

void PredictedWalker::ask(const MoverInput& input, double seconds) {
    for (; seconds > 1e-6; seconds -= InputStep::longest)
        unsent_.strides.push_back(next_stride(input, seconds));
}

void PredictedWalker::correct(const WalkableGround& land, const PlayerSnapshot& sighting) {
    for (; done_ != sighting.strides_done && !pending_.empty(); ++done_, pending_.pop_front())
        expected_ = pending_.front().after;
    const MoverState& state = sighting.state;
    // A client shows a moving platform a little behind the server, so riders are compared on it.
    const bool rides = state.platform && state.platform == expected_.platform;
    const Vec3 error = rides ? state.foothold - expected_.foothold : state.feet - expected_.feet;
    if (length(error) <= tolerance_metres &&
        std::abs(state.fall_speed - expected_.fall_speed) <= 0.1)
        return;
    ++corrections_;
    walker_.set_state(expected_ = state);
    for (auto& [stride, after] : pending_) {
        walker_.walk(land, stride.input(), stride.seconds);
        after = walker_.state();
    }
}

}  // namespace karst::game
