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
/// then goes to a worker, and if that fails to the journal's.
constexpr int updates_to_save = 5;

struct PastState {
    Observation seen;
    double age = 0;        ///< Seconds in which it could have been saved.
    int late_updates = 0;  ///< Since the interval was over.
    SaveId save;           ///< That the game began for it.
};

Facts without_ore(Facts facts) {
    facts.erase(text(ore_key, ": data"));
    return facts;
}

bool is_kept(const std::string& name, Game& game) {
    for (Storage* place : game.places_to_keep()) {
        for (const KeptChanges& kept : test::must(list_kept(*place))) {
            if (std::ranges::count(kept.volumes, name) + std::ranges::count(kept.data_keys, name) >
                0)
                return true;
        }
    }
    return false;
}

class NothingLost final : public Law {
public:
    void check(const Transition& step) override {
        if (states_.empty()) begin_with(step.before, {});
        if (step.outcome.foreign) take_in(*step.outcome.foreign, step);
        if (step.outcome.has_restarted || step.outcome.foreign) {
            if (step.outcome.is_saved) forget_before(states_.size() - 1);
            require_past_state(step.after);
            return begin_with(step.after, recover(step.game));
        }
        for (const auto& [player, author] : step.before.authors) {
            require(step.after.authors.contains(player) && step.after.authors.at(player) == author,
                    "a player keeps their author id", player);
        }
        states_.push_back({.seen = step.after, .save = step.outcome.save_begun});
        pass_time(step);
        forget_before(newest_promised(step.outcome));
        require_past_state(recover(step.game));
    }

private:
    /// The players who joined as the program started may be in no save yet.
    void begin_with(const Observation& now, const Observation& stored) {
        states_ = {{now}, {now}};
        Observation& first = states_.front().seen;
        for (const auto& [subject, author] : now.authors) {
            if (stored.authors.contains(subject)) continue;
            first.authors.erase(subject);
            first.motion.erase(owner_of(subject) + ": place");
        }
    }

    const Observation& recover(Game& game) {
        if (auto stored = game.storages.contents(); !recovered_ || stored_ != stored) {
            stored_ = std::move(stored);
            recovered_ = observe_after_crash(game);
        }
        return *recovered_;
    }

    /// What the other program changed is as it left it, in every state.
    void take_in(const ForeignChange& change, const Transition& step) {
        if (change.expected) {
            require_same(*change.expected, facts_about(step.after, change.owners),
                         "what another program has saved stays as it left it");
        }
        require(!change.must_be_kept || is_kept(*change.owners.begin(), step.game),
                "changes that another shard has overtaken are kept", *change.owners.begin());
        const auto is_theirs = [&](const auto& it) {
            return change.owners.contains(owner_of(it.first));
        };
        for (PastState& state : states_) {
            for (const auto part :
                 {&Observation::ground, &Observation::fragments, &Observation::motion}) {
                Facts& facts = state.seen.*part;
                std::erase_if(facts, is_theirs);
                std::ranges::copy_if(step.after.*part, std::inserter(facts, facts.end()),
                                     is_theirs);
            }
        }
    }

    void pass_time(const Transition& step) {
        // With a journal, a failure of the storage is no excuse. Else the next try is an interval
        // later.
        const bool has_failed =
            step.game.storages.has_failed(step.game.setup.has_journal ? "journal" : "save");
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
            if (event.kind == SaveEvent::Kind::saved || event.kind == SaveEvent::Kind::journaled)
                done = std::max(done, event.save);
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
        fitting.reserve(states_.size());
        for (const PastState& state : states_) fitting.push_back(&state.seen);
        const auto narrow = [&](const auto& facts_of, const std::string& claim) {
            const Facts newest = facts_of(*fitting.back());
            const Facts actual = facts_of(found);
            std::erase_if(fitting, [&](const Observation* it) { return facts_of(*it) != actual; });
            if (fitting.empty()) require_same(newest, actual, claim);
        };
        narrow([](const Observation& it) { return without_ore(it.ground); },
               "a start finds the ground and the data of one moment, since the last save was due");
        narrow([](const Observation& it) { return it.fragments; },
               "the fragments are saved with the ground that they fell from");
        narrow([](const Observation& it) { return it.ground; },
               "the hole is never stored without its ore");
        narrow([](const Observation& it) { return it.rights; },
               "a player's supply and rules are saved with the ground");

        // These change within an update, before or after its save begins.
        require_each(&Observation::motion, found, *fitting.front(),
                     "bodies and players keep their place and motion");
        require_each(&Observation::authors, found, *fitting.front(),
                     "a player keeps their author id");
    }

    /// Each fact, or its absence, must be that of some state.
    void require_each(Facts Observation::* part, const Observation& found,
                      const Observation& likeliest, const std::string& claim) const {
        Facts subjects = likeliest.*part;
        subjects.insert((found.*part).begin(), (found.*part).end());
        for (const auto& entry : subjects) {
            const auto fact_in = [&](const Observation& seen) {
                return (seen.*part).contains(entry.first) ? Facts{*(seen.*part).find(entry.first)}
                                                          : Facts{};
            };
            const auto had_it = [&](const PastState& it) {
                return fact_in(it.seen) == fact_in(found);
            };
            if (std::ranges::none_of(states_, had_it))
                require_same(fact_in(likeliest), fact_in(found), claim);
        }
    }

    std::deque<PastState> states_;       ///< Oldest first.
    std::array<test::Blobs, 2> stored_;  ///< That `recovered_` was opened from.
    std::optional<Observation> recovered_;
};

}  // namespace

std::unique_ptr<Law> make_nothing_lost() { return std::make_unique<NothingLost>(); }

}  // namespace karst::simulation
