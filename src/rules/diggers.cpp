#include "rules/diggers.hpp"

#include "core/checks.hpp"
#include "edit/request_checks.hpp"
#include "rules/permits.hpp"

namespace karst::detail {
namespace {

/// Ten gains of 0.1 pay for a cost of 1.
constexpr double supply_rounding = 1e-9;

double supply_change_of(const Edit& edit, const EditResult& outcome, const SupplyDef& supply) {
    if (std::holds_alternative<Paint>(edit)) return 0;
    if (!outcome.built.empty()) return -supply.cost;
    return !(outcome.dug.empty() && outcome.carved.empty()) && !std::holds_alternative<Sculpt>(edit)
               ? supply.gain
               : 0;
}

}  // namespace

Result<AuthorId> Diggers::add(const DiggerDef& def, std::string_view owner) {
    if (auto checked = check(def); !checked) return checked.error();
    ++last_.value;
    players_[last_] = {
        .def = def, .supply = def.supply ? def.supply->start : 0, .owner = std::string(owner)};
    return last_;
}

void Diggers::remove(AuthorId author) {
    players_.erase(author);
    editor_.remove(author);
}

Result<> Diggers::set_def(AuthorId author, const DiggerDef& def) {
    if (auto checked = check(def); !checked) return checked;
    Player& player = players_.at(author);
    const bool mode_changes = player.def.supply.has_value() != def.supply.has_value();
    player.def = def;
    if (mode_changes) {
        editor_.history().forget([&](const History::Step& step) { return step.author == author; });
    }
    change_supply(author, !def.supply ? 0 : mode_changes ? def.supply->start : player.supply);
    return {};
}

Result<> Diggers::set_supply(AuthorId author, double supply) {
    if (auto checked = Checks().range("the supply", supply, 0, 1e12).result(); !checked)
        return checked;
    if (!def(author).supply)
        return Error{ErrorCode::not_allowed, "the player builds for free, and has no supply"};
    change_supply(author, supply);
    return {};
}

Result<> Diggers::place(AuthorId author, const Capsule& body, WorldPos eye) {
    if (auto checked = check(body); !checked) return checked;
    if (auto checked = Checks().position("the eye", eye).result(); !checked) return checked;
    players_.at(author).stance = {body, eye};
    editor_.characters().place(author, body);
    return {};
}

Result<EditResult> Diggers::use(AuthorId author, const ToolRequest& request) {
    Player& player = players_.at(author);
    if (auto due = player.pace.check(request.tool, player.def, events_.now()); !due)
        return due.error();
    auto result = use_now(author, request, {});
    if (result) player.pace.note_use(request.tool, player.def, events_.now());
    return result;
}

Result<Target> Diggers::target(AuthorId author, const ToolRequest& request) {
    auto target = aim(players_.at(author), request, {});
    if (target) target->outcome = preview(target->edit, {target->volume, author});
    return target;
}

Result<EditResult> Diggers::edit(const Edit& edit, const EditOptions& options) {
    const auto allowed = allow(edit, options);
    if (!allowed) return allowed.error();
    const bool pays = options.author && def(options.author).supply;
    if (pays) change_supply(options.author, supply(options.author) + allowed->supply_change);
    return editor_.commit(edit, allowed->plan, !pays);
}

Result<EditResult> Diggers::preview(const Edit& edit, const EditOptions& options) {
    const auto allowed = allow(edit, options);
    if (!allowed) return allowed.error();
    return editor_.preview(allowed->plan);
}

Result<EditResult> Diggers::step(Direction direction, std::optional<AuthorId> author) {
    if (author && players_.contains(*author) && def(*author).supply) {
        return Error{ErrorCode::not_allowed, "a player who digs to build has no undo"};
    }
    return direction == Direction::forward ? editor_.redo(author) : editor_.undo(author);
}

Result<Diggers::Allowed> Diggers::allow(const Edit& edit, const EditOptions& options) {
    const auto found = players_.find(options.author);
    const Player* player = found != players_.end() ? &found->second : nullptr;
    if (options.author && player == nullptr) {
        return Error{ErrorCode::not_found,
                     "there is no digger " + std::to_string(options.author.value)};
    }
    if (auto on = player != nullptr ? check_switches(edit, player->def) : Result<>{}; !on)
        return on.error();
    auto plan = editor_.plan(edit, options);
    if (!plan) return plan.error();
    if (player == nullptr) return Allowed{edit, std::move(*plan)};

    if (auto own = keep_own(*player, *plan); !own) return own.error();
    if (auto allowed = check_plan(edit, player->def, volumes(), *plan); !allowed)
        return allowed.error();
    if (auto status = volumes().pager().status(); !status) return status.error();
    const auto& supply = player->def.supply;
    const double change = supply ? supply_change_of(edit, editor_.preview(*plan), *supply) : 0;
    if (player->supply + change < -supply_rounding) {
        return Error{ErrorCode::no_supply, "building costs " + text_of(-change) +
                                               ", and the player's supply is " +
                                               text_of(player->supply)};
    }
    return Allowed{edit, std::move(*plan), change};
}

Result<Target> Diggers::aim(const Player& player, const ToolRequest& request,
                            const View& view) const {
    if (!player.stance) return Error{ErrorCode::not_allowed, "the player has not been placed yet"};
    return find_target(request, player.def, view.stance.value_or(*player.stance), volumes(),
                       view.cast);
}

Result<Diggers::Allowed> Diggers::rehearse(AuthorId author, const ToolRequest& request,
                                           const View& view) {
    const auto target = aim(players_.at(author), request, view);
    return target ? allow(target->edit, {target->volume, author}) : target.error();
}

Result<EditResult> Diggers::use_now(AuthorId author, const ToolRequest& request, const View& view) {
    const Player& player = players_.at(author);
    if (request.tool == Tool::leave) return leave(author);
    if (request.tool == Tool::enter) return enter(author, request);
    if (request.tool == Tool::undo || request.tool == Tool::redo) {
        if (!player.def.may_undo) return Error{ErrorCode::not_allowed, "the player may not undo"};
        return step(request.tool == Tool::redo ? Direction::forward : Direction::backward, author);
    }
    const auto target = aim(player, request, view);
    if (!target) return target.error();
    return edit(target->edit, {target->volume, author});
}

void Diggers::change_supply(AuthorId author, double supply) {
    Player& player = players_.at(author);
    supply = std::max(supply, 0.0);
    if (player.def.supply && player.def.supply->cap)
        supply = std::min(supply, *player.def.supply->cap);
    if (supply == player.supply) return;
    events_.gathering().supplies.push_back({author, supply, supply - player.supply});
    player.supply = supply;
}

}  // namespace karst::detail
