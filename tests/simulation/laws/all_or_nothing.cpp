// A call fails and changes nothing, or succeeds with all of its consequences.

#include <algorithm>

#include "simulation/laws/law.hpp"
#include "simulation/scene.hpp"

namespace karst::simulation {
namespace {

/// Bodies move, rock falls late, debris ends and players come as time passes, whatever the calls
/// do.
void require_same_world(const Observation& expected, const Observation& found,
                        const Outcome& outcome, const std::string& claim,
                        std::set<std::string> changing = {}) {
    changing.insert(outcome.changed_by_update.begin(), outcome.changed_by_update.end());
    const auto still = [&](Facts facts) {
        for (const std::string& volume : changing) facts.erase(volume + ": ground");
        // The game pays for what has fallen.
        if (!changing.empty()) facts.erase(text(ore_key, ": data"));
        return facts;
    };
    require_same(still(expected.ground), still(found.ground), claim);
    require_same(expected.rights, found.rights, claim);
    if (outcome.events) return;
    require_same(expected.fragments, found.fragments, claim);
    require_same(expected.motion, found.motion, claim);
}

class AllOrNothing final : public Law {
public:
    void check(const Transition& step) override {
        const Outcome& outcome = step.outcome;
        if (step.game.storages.failures().empty()) {
            for (const std::string& error : outcome.unexpected_errors)
                require(false, "a sound call succeeds while the storage is sound", error);
        }
        if (outcome.has_restarted || outcome.foreign) return;
        const auto is_accepted = [](const Call& call) { return bool{call.result}; };
        if (std::ranges::none_of(outcome.calls, is_accepted)) check_nothing(step);
        if (step.twin && !outcome.has_error) check_all(step);
    }

private:
    static void check_nothing(const Transition& step) {
        const std::string claim = step.outcome.has_error
                                      ? "a call that fails changes nothing"
                                      : "only an accepted call changes the world";
        require_same_world(step.before, step.after, step.outcome, claim);
        if (!step.outcome.has_error || step.outcome.events) return;
        require_same(step.before.unsaved, step.after.unsaved, claim);
    }

    static void check_all(const Transition& step) {
        const Twin& twin = *step.twin;
        const std::string claim = "a call that succeeds does all that it does with sound storage";
        // A client's request may wait for the storage, and be run in a later update.
        if (step.outcome.events && step.outcome.answers != twin.answers) return;
        require_same({{"the answer", twin.answers}}, {{"the answer", step.outcome.answers}}, claim);
        require_same_world(twin.after, step.after, step.outcome, claim, twin.changed_by_update);
        if (step.outcome.events) return;
        require_same(twin.after.unsaved, step.after.unsaved, claim);
    }
};

}  // namespace

std::unique_ptr<Law> make_all_or_nothing() { return std::make_unique<AllOrNothing>(); }

}  // namespace karst::simulation
