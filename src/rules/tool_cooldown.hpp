#pragma once

#include <limits>

#include <karst/digger.hpp>

namespace karst::detail {

/// How soon a player may use a tool again. Times are in seconds, on any one clock.
class ToolCooldown {
public:
    Result<> check(Tool tool, const DiggerDef& def, double now) const;
    void note_use(Tool tool, const DiggerDef& def, double now);
    /// Call it beside `note_use`, with where the player's eye was.
    void note_place(Tool tool, WorldPos eye, double now) {
        if (tool != Tool::dig) return;
        last_dig_ = now;
        dug_from_ = eye;
    }
    /// How far a player who keeps digging has moved since their last dig. Zero after a pause.
    Vec3 advance(WorldPos eye, const DiggerDef& def, double now) const;
    double last_use() const { return last_use_; }
    /// For a change to a clock that is so far ahead.
    void shift(double seconds) {
        last_dig_or_build_ += seconds;
        last_use_ += seconds;
        last_dig_ += seconds;
    }

private:
    double owed_at(const DiggerDef& def, double now) const;

    double last_dig_or_build_ = -std::numeric_limits<double>::infinity();
    double last_dig_ = -std::numeric_limits<double>::infinity();
    WorldPos dug_from_;
    /// Uses that the rate had yet to pay off, at the last one.
    double owed_ = 0;
    double last_use_ = -std::numeric_limits<double>::infinity();
};

}  // namespace karst::detail
