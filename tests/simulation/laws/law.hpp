#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "simulation/observation.hpp"
#include "simulation/text.hpp"
#include "simulation/violation.hpp"

namespace karst::simulation {

/// How a step went in a fork of the game whose storage was sound.
struct Twin {
    Traffic traffic;
    std::string answers;
    std::set<std::string> changed_by_update;  ///< As in Outcome.
    Observation after;

    static auto fields(auto& it) {
        return std::tie(it.traffic, it.answers, it.changed_by_update, it.after);
    }
};

/// One step, with the world on either side of it.
struct Transition {
    Game& game;  ///< A law that calls its world does so in a fork.
    const Outcome& outcome;
    const Observation& before;
    const Observation& after;
    const std::optional<Twin>& twin;  ///< If storage was to fail in a step that uses it.
    bool is_last;
};

/// A law that plays on in a fork does so this often, and at the last step.
inline constexpr int steps_between_trials = 50;

/// It sees each step of one run, and calls `require` for what must hold.
class Law {
public:
    virtual ~Law() = default;
    virtual void check(const Transition& step) = 0;
};

struct LawEntry {
    std::string_view name;
    std::unique_ptr<Law> (*make)();
};

std::span<const LawEntry> laws();

std::unique_ptr<Law> make_all_or_nothing();
std::unique_ptr<Law> make_balance();
std::unique_ptr<Law> make_nothing_lost();
std::unique_ptr<Law> make_rules_hold();
std::unique_ptr<Law> make_clients_agree();
std::unique_ptr<Law> make_nothing_hangs();
std::unique_ptr<Law> make_characters_free();
std::unique_ptr<Law> make_one_world();
std::unique_ptr<Law> make_no_stall();
std::unique_ptr<Law> make_bounded();

inline void require_same(const Facts& expected, const Facts& found, const std::string& claim) {
    if (expected != found) require(false, claim, differences(expected, found));
}

}  // namespace karst::simulation
