// What the authority accepted is there after a restart, with the game's data and the players' state
// that go with it. A crash costs at most the last save interval.
//
// The law keeps the states that a crash may go back to. After each step, what a start would find
// must be one of them, whole.

#include <algorithm>
#include <deque>

#include "simulation/laws/law.hpp"
#include "simulation/scene.hpp"

namespace karst::simulation {
namespace {

/// Once the interval is over, a save may wait for the one under way and for the game's data, and
/// then goes to a worker and back.
constexpr int updates_to_save = 4;

struct PastState {
    Observation seen;
    double age = 0;        ///< Seconds in which it could have been saved.
    int late_updates = 0;  ///< Since the interval was over.
    SaveId save;           ///< That the game began for it.
};

Facts without_ore(Facts facts) {
    facts.erase(text("data ", ore_key));
    return facts;
}

class NothingLost final : public Law {
public:
    void check(const Transition& step) override {
        if (states_.empty()) states_.push_back({step.before});
        if (step.outcome.has_restarted) {
            if (step.outcome.is_saved) forget_before(states_.size() - 1);
            require_past_state(step.after);
            states_ = {{step.after}};
            return;
        }
        states_.push_back({.seen = step.after, .save = step.outcome.save_begun});
        pass_time(step);
        forget_before(newest_promised(step.outcome));
        if (!recovered_ || stored_ != step.game.storages.save.blobs) {
            stored_ = step.game.storages.save.blobs;
            recovered_ = observe_after_crash(step.game);
        }
        require_past_state(*recovered_);
    }

private:
    void pass_time(const Transition& step) {
        // A save that fails is tried again an interval later.
        const bool has_failed = !step.game.storages.failures().empty();
        for (PastState& state : states_) {
            if (state.age >= SaveOptions{}.interval && step.outcome.are_jobs_done)
                ++state.late_updates;
            if (&state != &states_.back()) state.age += step.outcome.seconds;
            if (has_failed) state.age = state.late_updates = 0;
        }
    }

    std::size_t newest_promised(const Outcome& outcome) const {
        if (outcome.is_saved) return states_.size() - 1;
        SaveId done;
        for (const SaveEvent& event : outcome.events.value_or(Events{}).saves) {
            if (event.kind == SaveEvent::Kind::saved) done = std::max(done, event.save);
        }
        std::size_t newest = 0;
        for (std::size_t i = 0; i < states_.size(); ++i) {
            const PastState& state = states_[i];
            if (state.late_updates >= updates_to_save || (state.save && state.save <= done))
                newest = i;
        }
        return newest;
    }

    void forget_before(std::size_t index) {
        states_.erase(states_.begin(), states_.begin() + static_cast<std::ptrdiff_t>(index));
    }

    void require_past_state(const Observation& found) const {
        std::vector<const Observation*> fitting;
        for (const PastState& state : states_) fitting.push_back(&state.seen);
        const auto narrow = [&](const auto& facts_of, const std::string& claim) {
            const Facts oldest = facts_of(*fitting.front());
            const Facts actual = facts_of(found);
            std::erase_if(fitting, [&](const Observation* it) { return facts_of(*it) != actual; });
            if (fitting.empty()) require_same(oldest, actual, claim);
        };
        narrow([](const Observation& it) { return without_ore(it.ground); },
               "a start finds the ground and the data of one moment, since the last save was due");
        narrow([](const Observation& it) { return it.fragments; },
               "the fragments are saved with the ground that they fell from");
        narrow([](const Observation& it) { return it.ground; },
               "the hole is never stored without its ore");

        // Bodies move within an update, before or after its save begins.
        for (const auto& [body, motion] : found.motion) {
            const auto had_it = [&, &name = body, &fact = motion](const PastState& state) {
                return state.seen.motion.contains(name) && state.seen.motion.at(name) == fact;
            };
            if (std::ranges::none_of(states_, had_it))
                require_same(fitting.front()->motion, found.motion, "a body keeps its motion");
        }
    }

    std::deque<PastState> states_;  ///< Oldest first.
    test::Blobs stored_;            ///< That `recovered_` was opened from.
    std::optional<Observation> recovered_;
};

}  // namespace

std::unique_ptr<Law> make_nothing_lost() { return std::make_unique<NothingLost>(); }

}  // namespace karst::simulation
