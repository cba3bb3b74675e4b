#include "rules/history.hpp"

#include <algorithm>

namespace karst::detail {
namespace {

/// Seconds. A brush that rests longer begins a new step.
constexpr double max_pause = 0.25;

}  // namespace

Result<std::optional<UndoStep>> History::resumable(AuthorId author, double now,
                                                   const VolumeSet& volumes) {
    const auto step = latest(done_, author);
    if (step == done_.end() || !step->held_at || now - *step->held_at > max_pause ||
        is_covered(step))
        return std::optional<UndoStep>();
    const Result<UndoStep> reversal = step->change.inverse().rebased(volumes);
    if (!reversal && reversal.error().code != ErrorCode::blocked) return reversal.error();
    return reversal ? std::optional(reversal->inverse()) : std::nullopt;
}

void History::resume(AuthorId author, double now, UndoStep restated) {
    done_.erase(latest(done_, author));
    done_.push_back({author, std::move(restated), now});
}

void History::add(Step step, bool joins_last) {
    if (step.change.empty()) return;
    std::erase_if(undone_, [&](const Step& undone) { return undone.author == step.author; });
    if (joins_last) return done_.back().change.append(step.change);
    done_.push_back(std::move(step));
    if (done_.size() + undone_.size() > capacity_) {
        (done_.size() > 1 || undone_.empty() ? done_ : undone_).pop_front();
    }
}

Result<EditResult> History::undo(std::optional<AuthorId> author, const Enact& enact) {
    const auto step = latest(done_, author);
    if (step == done_.end()) return Error{ErrorCode::not_found, "there is nothing to undo"};
    if (is_covered(step)) return Error{ErrorCode::blocked, "later changes are in the way"};
    auto result = enact(step->change.inverse(), step->author);
    if (!result) return result;
    undone_.push_back({step->author, std::move(step->change)});
    done_.erase(step);
    return result;
}

Result<EditResult> History::redo(std::optional<AuthorId> author, const Enact& enact) {
    const auto step = latest(undone_, author);
    if (step == undone_.end()) return Error{ErrorCode::not_found, "there is nothing to redo"};
    auto result = enact(step->change, step->author);
    if (!result) return result;
    done_.push_back(std::move(*step));
    undone_.erase(step);
    return result;
}

void History::forget(const std::function<bool(const Step&)>& which) {
    std::erase_if(done_, which);
    std::erase_if(undone_, which);
}

History::Steps::iterator History::latest(Steps& steps, std::optional<AuthorId> author) {
    const auto found = std::find_if(steps.rbegin(), steps.rend(), [&](const Step& step) {
        return !author || step.author == *author;
    });
    return found == steps.rend() ? steps.end() : std::prev(found.base());
}

bool History::is_covered(const Steps::iterator& step) {
    return std::any_of(std::next(step), done_.end(),
                       [&](const Step& later) { return step->change.overlaps(later.change); });
}

}  // namespace karst::detail
