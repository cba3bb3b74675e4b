#include "rules/tool_cooldown.hpp"

#include <algorithm>

#include "core/checks.hpp"

namespace karst::detail {
namespace {

/// A clock that adds up frames falls short of the true sum by rounding.
constexpr double rounding = 1e-6;

bool has_interval(Tool tool) { return tool == Tool::dig || tool == Tool::build; }

}  // namespace

Result<> ToolCooldown::check(Tool tool, const DiggerDef& def, double now) const {
    if (tool == Tool::leave) return {};
    if (has_interval(tool) && now - last_dig_or_build_ < def.interval - rounding) {
        return Error{ErrorCode::too_soon, "the player must wait " + text_of(def.interval) +
                                              " s between digs and builds"};
    }
    if (owed_at(def, now) + 1 > def.burst + rounding) {
        return Error{ErrorCode::too_soon, "the player may use a tool " + text_of(def.max_rate) +
                                              " times a second, in bursts of " +
                                              text_of(def.burst)};
    }
    return {};
}

void ToolCooldown::note_use(Tool tool, const DiggerDef& def, double now) {
    if (tool == Tool::leave) return;
    if (has_interval(tool)) last_dig_or_build_ = now;
    owed_ = owed_at(def, now) + 1;
    last_use_ = now;
}

Vec3 ToolCooldown::advance(WorldPos eye, const DiggerDef& def, double now) const {
    constexpr double longest_pause = 1.5;
    const bool goes_on =
        now - last_dig_ <= std::max(def.interval, 1 / def.max_rate) + longest_pause;
    return goes_on && length(eye - dug_from_) <= def.reach ? eye - dug_from_ : Vec3{};
}

double ToolCooldown::owed_at(const DiggerDef& def, double now) const {
    return std::max(0.0, owed_ - (now - last_use_) * def.max_rate);
}

}  // namespace karst::detail
