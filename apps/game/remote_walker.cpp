#include "game/remote_walker.hpp"

#include <algorithm>

namespace karst::game {
namespace {

/// For clocks that disagree.
constexpr double clock_margin = 1.05;
/// What a stride spends at least, since the shortest costs the server as much as a long one.
constexpr double least_stride_seconds = 0.003;
constexpr double longest_silence = 0.75;
constexpr float idle_stride_seconds = 0.2F;

}  // namespace

void RemoteWalker::pass(double seconds) {
    saved_seconds_ = std::min(saved_seconds_ + seconds * clock_margin, most_saved_seconds);
    silent_seconds_ = std::min(silent_seconds_ + seconds, most_saved_seconds);
    for (; silent_seconds_ > longest_silence; silent_seconds_ -= idle_stride_seconds)
        steps_.push_back({idle_stride_seconds});
}

void RemoteWalker::add(const InputStep& stride) {
    ++done_;
    const double cost = std::max<double>(stride.seconds, least_stride_seconds);
    if (stride.seconds <= 0 || cost > saved_seconds_) return;
    saved_seconds_ -= cost;
    // Only as much as it accounts for, or one who sends a millisecond now and then would hover.
    silent_seconds_ = std::max(0.0, silent_seconds_ - 2 * stride.seconds);
    steps_.push_back(stride);
}

void RemoteWalker::take_steps(const WalkableGround& land) {
    for (const InputStep& step : steps_) walker_.walk(land, step.input(), step.seconds);
    steps_.clear();
}

}  // namespace karst::game
