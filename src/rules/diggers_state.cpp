// The part of Diggers that keeps each player's rules, supply and place, and their owner's.

#include "core/checks.hpp"
#include "edit/request_checks.hpp"
#include "rules/digger_settings.hpp"
#include "rules/diggers.hpp"

namespace karst::detail {
namespace {

double within_limits(double supply, const DiggerDef& def) {
    return def.supply ? std::clamp(supply, 0.0, def.supply->cap.value_or(std::max(supply, 0.0)))
                      : 0;
}

bool is_same_stance(const PlayerPose& a, const PlayerPose& b) {
    return a.body.from == b.body.from && a.body.to == b.body.to && a.body.radius == b.body.radius &&
           a.eye == b.eye;
}

}  // namespace

Result<AuthorId> Diggers::add(const DiggerDef& def, std::string_view owner) {
    if (auto checked = check(def); !checked) return checked.error();
    Player player{.def = def, .usual = def, .owner = std::string(owner)};
    AuthorId author;
    std::optional<double> supply;
    if (owner.empty()) {
        author = registry_.new_author();
    } else {
        std::tie(author, player.pace) = registry_.join(player.owner);
        const PlayerState& state = registry_.state(player.owner);
        player.def = with_own_settings(def, state.settings);
        player.stance = state.place;
        supply = state.supply;
    }
    if (player.def.supply)
        player.supply = within_limits(supply.value_or(player.def.supply->start), player.def);
    if (player.stance) editor_.characters().place(author, player.stance->body);
    players_[author] = std::move(player);
    return author;
}

void Diggers::remove(AuthorId author) {
    set_clock(author, {});
    const Player& player = players_.at(author);
    if (!player.owner.empty()) registry_.leave(player.owner, author, player.pace);
    remember_rules(author);
    players_.erase(author);
    editor_.remove(author);
}

Result<> Diggers::set_def(AuthorId author, const DiggerDef& def) {
    if (auto checked = check(def); !checked) return checked;
    Player& player = players_.at(author);
    const bool mode_changes = player.def.supply.has_value() != def.supply.has_value();
    const double supply = mode_changes && def.supply ? def.supply->start : player.supply;
    Settings own;
    if (!player.owner.empty()) {
        own = registry_.state(player.owner).settings;
        note_changes(own, player.usual, player.def, def);
        if (mode_changes || own != registry_.state(player.owner).settings) {
            registry_.change(player.owner, [&](PlayerState& state) {
                state.settings = own;
                state.has_changed_anything = true;
                // Also one that stays as it is, or the new start would take its place on a return.
                state.supply =
                    def.supply ? std::optional(within_limits(supply, def)) : std::nullopt;
            });
        }
    }
    for (const AuthorId other : with_same_owner(author)) {
        if (other == author) continue;
        // The same change, so that each keeps its callbacks.
        Settings changed;
        note_changes(changed, player.def, player.def, def);
        apply_def(other, with_own_settings(players_.at(other).def, changed));
    }
    apply_def(author, def);
    change_supply(author, supply);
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
    Player& player = players_.at(author);
    const PlayerPose stance{body, eye};
    // One that stands still must not undo the steps of its owner's other diggers.
    if (player.stance && is_same_stance(*player.stance, stance)) return {};
    player.stance = stance;
    editor_.characters().place(author, body);
    if (!player.owner.empty() && !player.interior)
        registry_.change(player.owner, [&](PlayerState& state) { state.place = stance; });
    return {};
}

void Diggers::set_clock(AuthorId author, std::function<double()> clock) {
    Player& player = players_.at(author);
    const double before = time_of(player);
    player.clock = std::move(clock);
    player.pace.shift(time_of(player) - before);
}

std::set<AuthorId> Diggers::with_same_owner(AuthorId author) const {
    const std::string& owner = players_.at(author).owner;
    return owner.empty() ? std::set{author} : registry_.present(owner);
}

void Diggers::apply_def(AuthorId author, DiggerDef def) {
    Player& player = players_.at(author);
    if (player.def.supply.has_value() != def.supply.has_value())
        editor_.history().forget([&](const History::Step& step) { return step.author == author; });
    player.def = std::move(def);
    ++player.revision;
}

void Diggers::change_supply(AuthorId author, double supply) {
    const Player& player = players_.at(author);
    supply = within_limits(supply, player.def);
    if (supply == player.supply) return;
    if (!player.owner.empty() && player.def.supply) {
        registry_.change(player.owner, [&](PlayerState& state) {
            state.supply = supply;
            state.has_changed_anything = true;
        });
    }
    for (const AuthorId sharer : with_same_owner(author)) {
        Player& other = players_.at(sharer);
        const double share = within_limits(supply, other.def);
        if (share == other.supply) continue;
        events_.gathering().supplies.push_back({sharer, share, share - other.supply});
        other.supply = share;
        ++other.revision;
    }
}

}  // namespace karst::detail
