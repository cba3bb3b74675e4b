#pragma once

#include <limits>

#include <karst/digger.hpp>

namespace karst::detail {

/// How soon a player may use a tool again. Times are in seconds, on any one clock.
class ToolCooldown {
public:
    Result<> check(Tool tool, const DiggerDef& def, double now) const;
    void note_use(Tool tool, const DiggerDef& def, double now);
    double last_use() const { return last_use_; }
    /// For a change to a clock that is so far ahead.
    void shift(double seconds) {
        last_dig_or_build_ += seconds;
        last_use_ += seconds;
    }

private:
    double owed_at(const DiggerDef& def, double now) const;

    double last_dig_or_build_ = -std::numeric_limits<double>::infinity();
    /// Uses that the rate had yet to pay off, at the last one.
    double owed_ = 0;
    double last_use_ = -std::numeric_limits<double>::infinity();
};

}  // namespace karst::detail
