#include "rules/history.hpp"

#include <algorithm>
#include <utility>

namespace karst::detail {
namespace {

/// Seconds. A brush that rests longer begins a new step.
constexpr double max_pause = 0.25;
/// The changed chunks that a list keeps beside those of its latest steps: up to 64 MB.
constexpr std::size_t most_older_chunks = 4096;

}  // namespace

Result<History::Step> History::resume(AuthorId author, double now, const VolumeSet& volumes) {
    const auto last = latest(done_, author);
    const bool is_recent =
        last != done_.end() && last->held_at && now - *last->held_at <= max_pause;
    auto resumed = is_recent ? restated(last, volumes) : std::optional<Step>();
    if (!resumed) return resumed.error();
    Step step = *resumed ? **std::move(resumed) : begin(author);
    step.held_at = now;
    return step;
}

Result<std::optional<History::Step>> History::step_for(const Cause& cause,
                                                       const VolumeSet& volumes) {
    const auto own = std::ranges::find(done_, cause.step, &Step::serial);
    // What an undo has overloaded breaks after the step that was undone.
    if (own == done_.end() && std::ranges::count(undone_, cause.step, &Step::serial) == 0)
        return std::optional<Step>();
    for (const auto& step : {own, latest(done_, cause.author)}) {
        if (auto joined = restated(step, volumes); !joined || *joined) return joined;
    }
    return std::optional(begin(cause.author));
}

void History::add(Step step, UndoStep change, bool is_act) {
    if (change.empty() && (!is_act || step.change.empty())) return;
    if (is_act && !change.empty())
        std::erase_if(undone_, [&](const Step& undone) { return undone.author == step.author; });
    if (step.change.empty()) {
        step.change = std::move(change);
    } else {
        step.change.append(change);
        std::erase_if(done_, [&](const Step& done) { return done.serial == step.serial; });
    }
    const AuthorId author = step.author;
    done_.push_back(std::move(step));
    if (done_.size() + undone_.size() <= capacity_) return;
    const auto done = std::ranges::count(done_, author, &Step::author);
    const auto undone = std::ranges::count(undone_, author, &Step::author);
    if (std::cmp_greater(done + undone, capacity_)) {
        Steps& steps = done > 1 || undone == 0 ? done_ : undone_;
        steps.erase(std::ranges::find(steps, author, &Step::author));
    }
    trim(done_);
}

void History::trim(Steps& steps) const {
    if (steps.size() <= capacity_) return;
    auto kept = steps.end() - static_cast<std::ptrdiff_t>(capacity_);
    for (std::size_t chunks = 0; kept != steps.begin(); --kept) {
        chunks += std::max<std::size_t>(std::prev(kept)->change.chunks.size(), 1);
        if (chunks > most_older_chunks) break;
    }
    steps.erase(steps.begin(), kept);
}

Result<EditResult> History::undo(std::optional<AuthorId> author, const Enact& enact) {
    const auto step = latest(done_, author);
    if (step == done_.end()) return Error{ErrorCode::not_found, "there is nothing to undo"};
    if (is_covered(step)) return Error{ErrorCode::blocked, "later changes are in the way"};
    auto result = enact(step->change.inverse(), {step->author, step->serial});
    if (!result) return result;
    undone_.push_back({step->author, std::move(step->change), {}, step->serial});
    done_.erase(step);
    trim(undone_);
    return result;
}

Result<EditResult> History::redo(std::optional<AuthorId> author, const Enact& enact) {
    const auto step = latest(undone_, author);
    if (step == undone_.end()) return Error{ErrorCode::not_found, "there is nothing to redo"};
    auto result = enact(step->change, {step->author, step->serial});
    if (!result) return result;
    done_.push_back(std::move(*step));
    undone_.erase(step);
    trim(done_);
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

Result<std::optional<History::Step>> History::restated(const Steps::iterator& step,
                                                       const VolumeSet& volumes) {
    if (step == done_.end() || is_covered(step)) return std::optional<Step>();
    const Result<UndoStep> reversal = step->change.inverse().rebased(volumes);
    if (!reversal && reversal.error().code != ErrorCode::blocked) return reversal.error();
    if (!reversal) return std::optional<Step>();
    return std::optional(Step{step->author, reversal->inverse(), step->held_at, step->serial});
}

}  // namespace karst::detail
