#include "net/shared_clock.hpp"

#include <algorithm>
#include <cmath>

namespace karst::detail {
namespace {

constexpr double ping_interval = 0.5;
constexpr std::size_t samples_kept = 8;

}  // namespace

void SharedClock::pass(double seconds) {
    if (seconds > 0 && std::isfinite(seconds)) own_ += seconds;
    if (!samples_.empty()) time_ = std::max(time_, own_ + lead_);
}

// The sample that was least delayed says the most.
void SharedClock::note(double sent, double server_time) {
    if (samples_.size() == samples_kept) samples_.pop_front();
    samples_.push_back({std::max(0.0, own_ - sent), server_time - own_});
    round_trip_ = std::ranges::min(samples_, {}, &Sample::round_trip).round_trip;
    lead_ = std::ranges::max(samples_, {}, &Sample::lead).lead + round_trip_ / 2;
    pass(0);
}

bool SharedClock::take_due() {
    if (own_ < next_ping_) return false;
    next_ping_ = own_ + ping_interval;
    return true;
}

}  // namespace karst::detail
