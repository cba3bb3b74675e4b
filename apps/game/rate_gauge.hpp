#pragma once

#include <algorithm>

#include <karst/digger.hpp>

namespace karst::game {

/// Follows a digger's rate cap from outside, to tell how long its next use has to wait.
class RateGauge {
public:
    void count_use() { ++spent_; }

    void pass(const DiggerDef& def, double seconds) {
        spent_ = std::max(0.0, spent_ - seconds * def.max_rate);
    }

    double seconds_to_wait(const DiggerDef& def) const {
        const double excess = spent_ + 1 - def.burst;
        return excess > 0 ? excess / def.max_rate + rounding_seconds : 0;
    }

private:
    static constexpr double rounding_seconds = 1e-6;

    double spent_ = 0;  // Of the burst.
};

}  // namespace karst::game
