// Every call's reported amounts equal the change in the world. Paying by the documented formula
// never yields more than existed.

#include "simulation/laws/law.hpp"

namespace karst::simulation {
namespace {

/// Voxels by volume and material, without those that are zero. Fragments have no name.
class Ledger {
public:
    void add(const std::string& volume, const Count& count, int sign) {
        for (const auto& [material, voxels] : count) {
            Count& entry = entries_[volume];
            entry[material] += sign * voxels;
            if (entry[material] == 0) entry.erase(material);
        }
    }

    /// Adds `built − dug − fell`.
    template <class Report>
    void add(const Report& report, const Game& game) {
        for (const auto& [amounts, sign] :
             {std::pair(&report.built, 1), {&report.dug, -1}, {&report.fell, -1}}) {
            for (const Amount& amount : *amounts)
                add(game.name_of(amount.volume), {{amount.name, amount.voxels}}, sign);
        }
    }

    Facts facts(const std::set<std::string>& left_out) const {
        Facts facts;
        for (const auto& [volume, count] : entries_) {
            if (left_out.contains(volume)) continue;
            for (const auto& [material, voxels] : count)
                facts[text(material, " in ", volume.empty() ? "fragments" : volume)] = text(voxels);
        }
        return facts;
    }

private:
    std::map<std::string, Count> entries_;
};

class Balance final : public Law {
public:
    void check(const Transition& step) override {
        if (step.outcome.has_restarted) return forget_events();
        check_water(step);
        Ledger change;
        std::set<std::string> incomparable = step.outcome.replaced;
        // A volume that comes, goes or moves covers other rock, and reports nothing.
        if (step.after.places != step.before.places || !step.outcome.replaced.empty()) {
            for (const Facts* places : {&step.before.places, &step.after.places}) {
                for (const auto& [volume, place] : *places) incomparable.insert(volume);
            }
            if (!step.outcome.calls.empty())
                unknown_.insert(incomparable.begin(), incomparable.end());
        }
        for (const auto& [volume, count] : step.after.counts) {
            if (!step.before.counts.contains(volume)) incomparable.insert(volume);
            if (incomparable.contains(volume)) continue;
            for (Ledger* ledger : {&change, &since_update_}) {
                ledger->add(volume, count, 1);
                ledger->add(volume, step.before.counts.at(volume), -1);
            }
        }
        check_calls(step, change, incomparable);
        if (!step.outcome.foreign) check_fragments(step);
        if (!step.outcome.foreign) check_rubble(step);
        if (step.outcome.events) check_sand(step, change, incomparable);
        if (step.outcome.events) check_events(step, incomparable);
    }

private:
    static void check_calls(const Transition& step, const Ledger& change,
                            std::set<std::string> left_out) {
        // Rock that falls in an update also uncovers that of other volumes.
        if (step.outcome.events && !step.outcome.changed_by_update.empty()) {
            for (const Edited& edit : step.outcome.events->edited)
                left_out.insert(step.game.name_of(edit.volume));
        }
        Ledger reported;
        for (const Call& call : step.outcome.calls) {
            if (call.result) reported.add(*call.result, step.game);
        }
        require_same(change.facts(left_out), reported.facts(left_out),
                     "a call reports the change in the count");
    }

    /// Parts that are too small vanish, so the fragments may hold less than was reported.
    static void check_fragments(const Transition& step) {
        std::int64_t most = step.before.loose_voxels;
        for (const Call& call : step.outcome.calls) {
            if (!call.result) continue;
            most += total_voxels(call.result->fell);
            for (const Amount& amount : call.result->carved)
                most -= step.before.rubble.contains(amount.volume.value) ? 0 : amount.voxels;
        }
        const Events events = step.outcome.events.value_or(Events{});
        for (const Edited& edit : events.edited) {
            if (step.outcome.changed_by_update.contains(step.game.name_of(edit.volume)))
                most += total_voxels(edit.fell);
        }
        require(step.after.loose_voxels <= most,
                "fragments hold only what fell, less what is carved",
                text("they hold ", step.after.loose_voxels, " voxels, of ", most));
    }

    static void check_rubble(const Transition& step) {
        constexpr double rounding = 1e-9;
        double gain = 0;
        for (const auto& [id, cubic_metres] : step.after.rubble) gain += cubic_metres;
        for (const auto& [id, cubic_metres] : step.before.rubble) gain -= cubic_metres;
        double dug = 0;
        for (const Call& call : step.outcome.calls) {
            for (const Amount& amount : call.result ? call.result->dug : Amounts{})
                dug += amount.cubic_metres;
        }
        require(gain <= dug + rounding, "rubble is only what was dug",
                text("it gains ", gain, " cubic metres, of ", dug));
    }

    /// Each look at the world has found that its water is what these sums leave.
    static void check_water(const Transition& step) {
        if (!step.outcome.poured) return;
        const WaterTotals &before = step.before.water, &after = step.after.water;
        const double poured = static_cast<double>(after.poured - before.poured) * after.unit;
        require(poured == *step.outcome.poured, "a pour reports the change in the water",
                text(poured, " were poured, and ", *step.outcome.poured, " reported"));
        require(step.outcome.events ||
                    (after.from_springs == before.from_springs && after.drained == before.drained),
                "springs and drains run only as time passes");
    }

    /// Of an update in which nothing but slides changes the ground.
    static void check_sand(const Transition& step, const Ledger& change,
                           const std::set<std::string>& left_out) {
        const Events& events = *step.outcome.events;
        const auto has_fallen = [](const Edited& edit) { return !edit.fell.empty(); };
        // Rock that breaks or falls may uncover sand, and a crack takes what it cuts through.
        if (!step.outcome.calls.empty() || step.outcome.foreign || !events.stress.empty() ||
            std::ranges::any_of(events.edited, has_fallen))
            return;
        for (const auto& [subject, voxels] : change.facts(left_out)) {
            require(!subject.starts_with("sand in "), "sand that slides keeps its amount",
                    text(subject, " changes by ", voxels));
        }
    }

    /// `fresh` has the interiors that this update made, which may have been dug in it too.
    void check_events(const Transition& step, std::set<std::string> fresh) {
        fresh.merge(unknown_);
        Ledger reported;
        for (const Edited& edit : step.outcome.events->edited) reported.add(edit, step.game);
        const Facts with_fragments = reported.facts(fresh);
        fresh.insert("");
        require_same(since_update_.facts(fresh), reported.facts(fresh),
                     "the events report the change in the count");
        require_same(reported.facts(fresh), with_fragments,
                     "the formula pays nothing for rock that was paid for when it fell");
        forget_events();
    }

    void forget_events() {
        since_update_ = {};
        unknown_.clear();
    }

    Ledger since_update_;
    std::set<std::string> unknown_;  ///< The volumes of which that lacks a call.
};

}  // namespace

std::unique_ptr<Law> make_balance() { return std::make_unique<Balance>(); }

}  // namespace karst::simulation
