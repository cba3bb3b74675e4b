#include "game/tick_meter.hpp"

#include <algorithm>
#include <ctime>
#include <fstream>
#include <string>
#include <utility>
#include <vector>

namespace karst::game {

void TickMeter::end_tick(double backlog_age) {
    if (latest_.size() == capacity) {
        latest_.pop_front();
        backlogs_.pop_front();
    }
    backlogs_.push_back(static_cast<float>(backlog_age));
    latest_.push_back(static_cast<float>(busy_));
    total_ += std::exchange(busy_, 0);
    ++ticks_;
}

TickMeter::Times TickMeter::times(std::size_t last_ticks) const {
    std::vector<float> sorted(
        latest_.end() - static_cast<std::ptrdiff_t>(std::min(last_ticks, latest_.size())),
        latest_.end());
    if (sorted.empty()) return {};
    std::ranges::sort(sorted);
    return {sorted[sorted.size() / 2], sorted[sorted.size() * 99 / 100], sorted.back()};
}

double TickMeter::worst_backlog(std::size_t last_ticks) const {
    const auto count = static_cast<std::ptrdiff_t>(std::min(last_ticks, backlogs_.size()));
    return count == 0 ? 0 : *std::max_element(backlogs_.end() - count, backlogs_.end());
}

double processor_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

std::uint64_t resident_memory() {
    std::ifstream status("/proc/self/status");
    std::uint64_t kilobytes = 0;
    for (std::string word; status >> word;) {
        if (word == "VmRSS:") status >> kilobytes;
    }
    return kilobytes * 1024;
}

}  // namespace karst::game
