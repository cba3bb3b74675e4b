#include "net/request_validator.hpp"

#include <algorithm>

#include "core/checks.hpp"

namespace karst::detail {
namespace {

/// Seconds by which a use may be dated back, so that those which a lost packet has held up and
/// bunched together keep their pace.
constexpr double pace_tolerance = 1;

}  // namespace

Result<EditResult> RequestValidator::run(const ToolUse& use, double now) {
    const Tool tool = use.request.tool;
    ToolCooldown& pace = diggers_.pace(author_);
    const double time = std::max(pace.last_use(), std::clamp(use.time, now - pace_tolerance, now));
    if (auto due = pace.check(tool, diggers_.def(author_), time); !due) return due.error();
    const Result<std::optional<PlayerPose>> stance =
        tool <= Tool::sculpt ? stance_for(use, now) : std::optional<PlayerPose>{};
    if (!stance) return stance.error();

    const auto cast_seen = [&](const Ray& ray) { return cast(ray, use, now); };
    const Vec3 advance =
        *stance ? pace.advance((*stance)->eye, diggers_.def(author_), time) : Vec3{};
    Result<EditResult> result =
        diggers_.use_now(author_, use.request, {*stance, cast_seen, advance});
    if (!result) return result;
    pace.note_use(tool, diggers_.def(author_), time);
    if (*stance) pace.note_place(tool, (*stance)->eye, time);
    return result;
}

Result<std::optional<PlayerPose>> RequestValidator::stance_for(const ToolUse& use,
                                                               double now) const {
    const std::optional<PlayerPose>& own = diggers_.stance(author_);
    if (!own || !use.eye || *use.eye == own->eye) return own;
    const Vec3 offset = *use.eye - own->eye;
    if (!(length(offset) <= def_.origin_tolerance)) {
        return Error{ErrorCode::out_of_reach, "the request starts " + text_of(length(offset)) +
                                                  " m from where the player is; the tolerance is " +
                                                  text_of(def_.origin_tolerance) + " m"};
    }
    // The tolerance takes no eye through a wall.
    const auto wall = past_.cast({own->eye, offset, length(offset)}, now);
    if (!wall && is_unread(wall.error())) return wall.error();
    if (!wall || *wall) return own;
    return std::optional(
        PlayerPose{{own->body.from + offset, own->body.to + offset, own->body.radius}, *use.eye});
}

Result<std::optional<Hit>> RequestValidator::cast(const Ray& ray, const ToolUse& use,
                                                  double now) const {
    Result<std::optional<Hit>> present = past_.cast(ray, now);
    const double claimed = use.distance.value_or(-1);
    if (!present || !(claimed >= 0 && claimed <= ray.max_distance)) return present;
    if (*present && (*present)->distance <= claimed + aim_tolerance) return present;

    // The way there is free, so someone has dug meanwhile, if there was rock at all.
    const Vec3 ahead = normalized(ray.direction);
    const Ray last_stretch{ray.origin + ahead * (claimed - aim_tolerance), ahead,
                           2 * aim_tolerance};
    Result<std::optional<Hit>> seen = past_.cast(last_stretch, std::min(use.time, now) - use.lag);
    if (!seen && is_unread(seen.error())) return seen;
    if (!seen || !*seen) return present;
    (*seen)->point = ray.origin + ahead * claimed;
    (*seen)->distance = claimed;
    return seen;
}

}  // namespace karst::detail
