// A player's rules apply to everything that their act causes.

#include <algorithm>

#include "simulation/laws/law.hpp"
#include "simulation/scene.hpp"

namespace karst::simulation {
namespace {

/// Metres: half of a voxel, to which the surface is known.
constexpr double surface_tolerance = 0.25;
/// Metres by which a cue may lie past the reach: the tool's radius, and how far a server lets the
/// eye of a request be off.
constexpr double reach_tolerance = 1 + 2 + surface_tolerance;
/// Seconds by which a server dates back a request that its link has held up.
constexpr double pace_tolerance = 1;

bool is_switched_on(const Act& act) {
    if (act.request.point && act.request.tool <= Tool::sculpt && !act.rules.may_pick_point)
        return false;
    switch (act.request.tool) {
        case Tool::build: return act.rules.may_build;
        case Tool::paint: return act.rules.may_paint;
        case Tool::sculpt: return act.rules.may_sculpt;
        case Tool::undo:
        case Tool::redo: return act.rules.may_undo && !act.rules.supply;
        case Tool::enter: return act.rules.may_enter;
        default: return true;
    }
}

/// Undo and redo put back what was allowed when it was done.
bool makes_new_edit(const Act& act) { return act.request.tool <= Tool::sculpt; }

void check_materials(const Act& act, const EditResult& result) {
    const auto& listed =
        act.request.tool == Tool::paint ? act.rules.paint_materials : act.rules.build_materials;
    require(!act.is_thrown || act.request.tool != Tool::build || listed.empty() ||
                std::ranges::count(listed, act.request.material) > 0,
            "a player adds only the listed materials", act.request.material);
    // A dig has `built` where it uncovers the rock of another volume.
    if (act.request.tool == Tool::dig) return;
    for (const Amount& amount : result.built) {
        require(listed.empty() || std::ranges::count(listed, amount.name) > 0,
                "a player adds only the listed materials", amount.name);
    }
}

void check_volumes(const Act& act, const EditResult& result, const Game& game) {
    require(act.rules.may_carve || result.carved.empty(), "may_carve guards fragments");
    for (const Amounts* amounts : {&result.dug, &result.built, &result.fell}) {
        for (const Amount& amount : *amounts) {
            const std::string volume = game.name_of(amount.volume);
            if (volume.starts_with("mine:")) {
                require(volume == "mine:" + act.player, "a guest changes no interior", volume);
            } else {
                require(act.rules.may_carve || !volume_called(volume).object,
                        "may_carve guards objects", volume);
            }
        }
    }
}

double supply_after(const Act& act, const EditResult& result, double supply) {
    if (!act.rules.supply || act.request.tool == Tool::paint || !makes_new_edit(act)) return supply;
    if ((!result.built.empty() && act.request.tool != Tool::dig) ||
        (act.is_thrown && act.request.tool == Tool::build))
        return supply - act.rules.supply->cost;
    const bool opens =
        act.request.tool == Tool::dig && !(result.dug.empty() && result.carved.empty());
    return opens ? std::min(supply + act.rules.supply->gain, *act.rules.supply->cap) : supply;
}

class RulesHold final : public Law {
public:
    void check(const Transition& step) override {
        if (step.outcome.has_restarted) *this = {};
        now_ += step.outcome.seconds;
        std::vector<const Call*> accepted;
        for (const Call& call : step.outcome.calls) {
            if (call.result && call.act) accepted.push_back(&call);
        }
        for (const Call* call : accepted) check_act(*call->act, *call->result, step);
        if (!accepted.empty()) {
            check_boxes(step, accepted);
            check_supplies(step, accepted);
            check_characters(step);
        }
        if (step.outcome.events) check_reach(*step.outcome.events);
    }

private:
    void check_act(const Act& act, const EditResult& result, const Transition& step) {
        require(is_switched_on(act), "a player uses only the tools that are switched on");
        if (!makes_new_edit(act)) return;
        check_materials(act, result);
        check_volumes(act, result, step.game);
        if (!act.is_thrown) since_update_.emplace(act.author, act);
        if (!act.eye || act.request.tool > Tool::build) return;
        const double wait = act.rules.interval - (step.outcome.events ? pace_tolerance : 0);
        const auto last = last_use_.find(act.author);
        require(last == last_use_.end() || now_ - last->second >= wait - 1e-6,
                "the interval passes between a player's digs and builds", act.player);
        last_use_[act.author] = now_;
    }

    static void check_boxes(const Transition& step, std::span<const Call* const> calls) {
        // What an act of the game's brings down later keeps to no rule.
        const auto is_by_game = [](const Edited& edit) { return !edit.author; };
        if (!step.outcome.changed_by_update.empty() &&
            std::ranges::any_of(step.outcome.events->edited, is_by_game))
            return;
        const auto require_unchanged = [&](const std::string& box, const std::string& claim) {
            require(step.after.boxes.at(box) == step.before.boxes.at(box), claim, box);
        };
        if (std::ranges::all_of(calls, [](const Call* it) { return bool{it->act->rules.can_dig}; }))
            require_unchanged(guarded_box.name, "the game's rule sees all that would change");
        for (const ProtectedRegion& region : regions) {
            if (step.before.ground.contains(region.name + " region: box"))
                require_unchanged(region.name, "no player's act changes a protected region");
        }
    }

    static void check_supplies(const Transition& step, std::span<const Call* const> calls) {
        for (const auto& [name, player] : step.after.players) {
            const auto before = step.before.players.find(name);
            if (before == step.before.players.end()) continue;
            double supply = before->second.supply;
            for (const Call* call : calls) {
                if (call->act->player != name) continue;
                supply = supply_after(*call->act, *call->result, supply);
                require(supply >= 0, "nobody builds without supply", name);
            }
            require(player.supply == supply, "the supply follows what a player digs and builds",
                    text(name, " has ", player.supply, " in place of ", supply));
        }
    }

    static void check_characters(const Transition& step) {
        for (const auto& [name, player] : step.after.players) {
            const auto before = step.before.players.find(name);
            if (before == step.before.players.end() || before->second.place != player.place)
                continue;
            require(before->second.depth > 0 || player.depth <= surface_tolerance,
                    "no player's act puts rock into a character",
                    text(name, " is ", player.depth, " m deep in rock"));
        }
    }

    void check_reach(const Events& events) {
        for (const Cue& cue : events.cues) {
            const auto reaches = [&](const auto& entry) {
                const Act& act = entry.second;
                return !act.eye || act.rules.targeting == Targeting::body ||
                       length(cue.place - *act.eye) <= act.rules.reach + reach_tolerance;
            };
            const auto [first, end] = since_update_.equal_range(cue.author);
            require(first == end || std::any_of(first, end, reaches),
                    "a tool works only within reach", text("it hit ", cue.place));
        }
        since_update_.clear();
    }

    double now_ = 0;
    std::map<AuthorId, double> last_use_;
    std::multimap<AuthorId, Act> since_update_;
};

}  // namespace

std::unique_ptr<Law> make_rules_hold() { return std::make_unique<RulesHold>(); }

}  // namespace karst::simulation
