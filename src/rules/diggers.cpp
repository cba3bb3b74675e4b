#include "rules/diggers.hpp"

#include "core/checks.hpp"
#include "rules/resting_objects.hpp"

namespace karst::detail {
namespace {

/// Ten gains of 0.1 pay for a cost of 1.
constexpr double supply_rounding = 1e-9;

double supply_change_of(const Edit& edit, const EditResult& outcome, const SupplyDef& supply) {
    if (std::holds_alternative<Paint>(edit)) return 0;
    // A dig has `built` where it uncovers the rock of another volume.
    if (!outcome.built.empty() && may_add_rock(edit)) return -supply.cost;
    return !(outcome.dug.empty() && outcome.carved.empty()) && !may_add_rock(edit) ? supply.gain
                                                                                   : 0;
}

Result<> check_supply(double supply, double change) {
    if (supply + change >= -supply_rounding) return {};
    return Error{ErrorCode::no_supply, "building costs " + text_of(-change) +
                                           ", and the player's supply is " + text_of(supply)};
}

double supply_change_of(const PlayerAction& action, const DiggerDef& def) {
    return def.supply && action.tool == Tool::build ? -def.supply->cost : 0;
}

Result<> check_reach(const Sphere& place, const std::optional<PlayerPose>& stance, double reach) {
    if (!stance) return Error{ErrorCode::not_allowed, "the player has not been placed yet"};
    if (length(place.centre - stance->eye) - place.radius <= reach) return {};
    return Error{ErrorCode::out_of_reach,
                 "the place is beyond the player's reach of " + text_of(reach) + " m"};
}

}  // namespace

Result<EditResult> Diggers::use(AuthorId author, const ToolRequest& request) {
    Player& player = players_.at(author);
    if (auto due = player.pace.check(request.tool, player.def, time_of(player)); !due)
        return due.error();
    auto result = use_now(author, request, view_of(player));
    if (!result) return result;
    player.pace.note_use(request.tool, player.def, time_of(player));
    if (player.stance) player.pace.note_place(request.tool, player.stance->eye, time_of(player));
    return result;
}

Result<Target> Diggers::target(AuthorId author, const ToolRequest& request) {
    auto target = aim(players_.at(author), request, view_of(players_.at(author)));
    if (!target) return target;
    target->outcome = preview(target->edit, {target->volume, author}, Scope::ground);
    if (!target->outcome && is_unread(target->outcome.error())) return target->outcome.error();
    return target;
}

Result<> Diggers::check_action(AuthorId author, const PlayerAction& action) const {
    const Player& player = players_.at(author);
    const Sphere place = action.place.value_or(Sphere{});
    Result<> allowed = Checks()
                           .that(action.tool == Tool::dig || action.tool == Tool::build,
                                 "an action's tool must be dig or build")
                           .position("the action's centre", place.centre)
                           .length("the action's radius", place.radius)
                           .result();
    if (allowed && action.tool == Tool::build)
        allowed = check_switches(Build{{}, action.material}, player.def);
    if (allowed && action.is_paced)
        allowed = player.pace.check(action.tool, player.def, time_of(player));
    if (allowed) allowed = check_own(player, player.interior);
    if (allowed && action.place && action.needs_reach)
        allowed = check_reach(place, player.stance, player.def.reach);
    if (allowed && action.place) allowed = rules_of(author).check_place(action.tool, place);
    return allowed ? check_supply(player.supply, supply_change_of(action, player.def)) : allowed;
}

Result<> Diggers::charge(AuthorId author, const PlayerAction& action) {
    if (auto allowed = check_action(author, action); !allowed) return allowed;
    Player& player = players_.at(author);
    if (action.is_paced) player.pace.note_use(action.tool, player.def, time_of(player));
    change_supply(author, player.supply + supply_change_of(action, player.def));
    return {};
}

Result<EditResult> Diggers::edit(const Edit& edit, const EditOptions& options, Scope scope) {
    return make(allow(edit, options, scope, Purpose::commit));
}

Result<EditResult> Diggers::make(Result<Allowed> allowed) {
    if (!allowed) return allowed.error();
    const AuthorId author = allowed->plan.author;
    const Player& player = players_.at(author);
    Result<EditResult> result =
        editor_.commit(allowed->edit, std::move(allowed->plan), !player.def.supply);
    if (!result) return result;
    registry_.note_in_use(author);
    change_supply(author, player.supply + allowed->supply_change);
    if (result->changed && !player.owner.empty() &&
        !registry_.state(player.owner).has_changed_anything) {
        registry_.change(player.owner,
                         [](PlayerState& state) { state.has_changed_anything = true; });
    }
    return result;
}

Result<EditResult> Diggers::preview(const Edit& edit, const EditOptions& options, Scope scope) {
    const auto allowed = allow(edit, options, scope, Purpose::preview);
    if (!allowed) return allowed.error();
    return editor_.preview(allowed->plan);
}

Result<EditResult> Diggers::step(Direction direction, AuthorId author,
                                 const Editor::Permit& permit) {
    if (players_.contains(author) && def(author).supply) {
        return Error{ErrorCode::not_allowed, "a player who digs to build has no undo"};
    }
    return direction == Direction::forward ? editor_.redo(author, permit)
                                           : editor_.undo(author, permit);
}

Result<Diggers::Allowed> Diggers::allow(const Edit& edit, const EditOptions& options, Scope scope,
                                        Purpose purpose) {
    return allow(edit, options.author, purpose, [&] { return editor_.plan(edit, options, scope); });
}

Result<Diggers::Allowed> Diggers::allow(const Edit& edit, AuthorId author, Purpose purpose,
                                        const std::function<Result<PlannedEdit>()>& make_plan) {
    const auto found = players_.find(author);
    if (found == players_.end())
        return Error{ErrorCode::not_found, "there is no digger " + std::to_string(author.value)};
    const Player& player = found->second;
    if (auto on = check_switches(edit, player.def); !on) return on.error();
    auto plan = make_plan();
    if (!plan) return plan.error();
    if (auto allowed = apply_rules(edit, *plan, purpose); !allowed) return allowed.error();
    const auto& supply = player.def.supply;
    const Result<EditResult> outcome = supply ? editor_.preview(*plan) : EditResult{};
    if (!outcome) return outcome.error();
    const double change = supply ? supply_change_of(edit, *outcome, *supply) : 0;
    if (auto paid = check_supply(player.supply, change); !paid) return paid.error();
    return Allowed{edit, std::move(*plan), change};
}

Result<> Diggers::apply_rules(const Edit& edit, PlannedEdit& plan, Purpose purpose) const {
    const Player& player = players_.at(plan.author);
    if (auto own = keep_own(player, plan); !own) return own;
    if (auto trimmed = trim_plan(edit, player.def, volumes_, plan); !trimmed) return trimmed;
    const PlaceRules rules = rules_of(plan.author);
    if (purpose == Purpose::commit || !rules.allow_everywhere()) {
        if (auto found = editor_.plan_collapse(edit, plan); !found) return found;
    }
    if (auto allowed = rules.allow_everywhere() ? Result<>{} : rules.check_edit(edit, plan);
        !allowed)
        return allowed;
    const auto* explosion = std::get_if<Explosion>(&edit);
    if (explosion == nullptr || purpose == Purpose::preview) return {};
    Result<std::vector<VolumeId>> spared = rules.spared_by(*explosion);
    if (!spared) return spared.error();
    plan.spared = *std::move(spared);
    return {};
}

Result<> Diggers::check_step(AuthorId author, const UndoStep& change) const {
    for (const auto& [key, chunk] : change.chunks) {
        if (auto own = check_own(players_.at(author), key.volume); !own) return own;
    }
    const Result<std::vector<VolumeId>> unsettled = find_unsettled(volumes_, change);
    if (!unsettled) return unsettled.error();
    for (const VolumeId id : *unsettled) {
        if (auto allowed = check_unsettling(author, volumes_[id]); !allowed) return allowed;
    }
    return rules_of(author).check_step(change);
}

Result<Target> Diggers::aim(const Player& player, const ToolRequest& request,
                            const View& view) const {
    if (!player.stance) return Error{ErrorCode::not_allowed, "the player has not been placed yet"};
    return find_target(request, player.def,
                       {view.stance.value_or(*player.stance), view.cast, view.advance}, volumes_);
}

Diggers::View Diggers::view_of(const Player& player) const {
    if (!player.stance) return {};
    return {.advance = player.pace.advance(player.stance->eye, player.def, time_of(player))};
}

Result<Diggers::Allowed> Diggers::rehearse(AuthorId author, const ToolRequest& request,
                                           const View& view) {
    const auto target = aim(players_.at(author), request, view);
    return target ? allow(target->edit, {target->volume, author}, Scope::ground, Purpose::preview)
                  : target.error();
}

Result<EditResult> Diggers::use_now(AuthorId author, const ToolRequest& request, const View& view) {
    const Player& player = players_.at(author);
    if (request.tool == Tool::leave) return leave(author);
    if (request.tool == Tool::enter) return enter(author, request);
    if (request.tool == Tool::undo || request.tool == Tool::redo) {
        if (!player.def.may_undo) return Error{ErrorCode::not_allowed, "the player may not undo"};
        return step(request.tool == Tool::redo ? Direction::forward : Direction::backward, author,
                    [&](const UndoStep& change) { return check_step(author, change); });
    }
    const auto target = aim(player, request, view);
    if (!target) return target.error();
    return edit(target->edit, {target->volume, author}, Scope::ground);
}

}  // namespace karst::detail
