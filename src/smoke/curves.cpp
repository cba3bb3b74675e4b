#include "smoke/curves.hpp"

#include <algorithm>
#include <cmath>

namespace karst::detail {

// As an easing curve does, it ends one fade before its phase.
CurveWindow::CurveWindow(std::span<const CurvePoint> points, Millis length, Millis fade, Millis age,
                         bool ends_full) {
    if (age < 0) return;
    const auto span = static_cast<double>(std::max<Millis>(length - fade, 0));
    const auto now =
        static_cast<double>(std::min(age, length) + std::max<Millis>(fade - length, 0));
    const double since = now - static_cast<double>(fade);
    // In milliseconds.
    CurvePoint last{0, 0};
    const auto go_to = [&](CurvePoint next) {
        const double from = std::max(last.time, since);
        const double to = std::min(next.time, now);
        if (from < to) {
            const double rise = (next.share - last.share) / (next.time - last.time);
            const double first = last.share + rise * (from - last.time);
            const double second = last.share + rise * (to - last.time);
            slopes_.push_back({to - from, std::min(first, second), std::max(first, second)});
        }
        last = next;
    };
    for (const CurvePoint& point : points) go_to({point.time * span, point.share});
    if (ends_full || points.back().time < 1) go_to({span, 1});
    go_to({span + static_cast<double>(fade), last.share});
}

Millis CurveWindow::time_above(std::int32_t share) const {
    const double level = (share + 0.5) / parts;
    double time = 0;
    for (const auto& [length, low, high] : slopes_) {
        if (level < high) time += level < low ? length : length * (high - level) / (high - low);
    }
    return std::llround(time);
}

}  // namespace karst::detail
