#include "sandbox/play/held_tool.hpp"

#include <fmt/core.h>
#include <algorithm>

#include "game/names.hpp"

namespace karst::sandbox {
namespace {

constexpr double repeat_seconds = 0.25;

std::string describe(const Result<EditResult>& outcome) {
    if (!outcome) return outcome.error().message;
    std::string text;
    const auto add = [&](const char* verb, const Amounts& amounts) {
        for (const Amount& amount : amounts) {
            const bool first = &amount == amounts.data();
            if (first) text += fmt::format("{}{}", text.empty() ? "" : "; ", verb);
            text += fmt::format("{} {:.1f} m³ of {}", first ? "" : ",", amount.cubic_metres,
                                amount.name);
        }
    };
    add("dug", outcome->dug);
    add("built", outcome->built);
    add("cut loose", outcome->fell);
    return text;
}

Result<> show_next_style(World& world) {
    for (const Volume& volume : world.volumes()) {
        MeshStyle next = volume.def().style;
        next.style = next.style == Style::blocky
                         ? Style::contoured
                         : static_cast<Style>(static_cast<int>(next.style) + 1);
        if (auto set = world.set_style(volume.id(), next); !set) return set;
    }
    return {};
}

}  // namespace

bool HeldTool::act(const PlayerInput& intent, Vec3 aim, double seconds) {
    refresh_materials();
    outcome_age_ += seconds;
    until_repeat_ -= seconds;
    if (materials_.empty()) return false;  // A world with no volume.
    if (intent.material && *intent.material < std::ssize(materials_))
        material_ = static_cast<std::size_t>(*intent.material);
    for (const Action action : intent.pressed) press(action, aim);
    const auto is_due = [&](Action action) {
        return intent.has(action) || (intent.holds(action) && until_repeat_ <= 0);
    };
    if (!is_due(Action::use) && !is_due(Action::quick_build)) return false;
    session_.start_use(request(is_due(Action::use) ? tool_ : Tool::build, aim));
    until_repeat_ = repeat_seconds;
    return true;
}

void HeldTool::press(Action action, Vec3 aim) {
    switch (action) {
        case Action::dig: tool_ = Tool::dig; break;
        case Action::build: tool_ = Tool::build; break;
        case Action::paint: tool_ = Tool::paint; break;
        case Action::sculpt: tool_ = Tool::sculpt; break;
        case Action::next_brush:
            tool_ = Tool::sculpt;
            brush_ =
                static_cast<Brush>((static_cast<int>(brush_) + 1) % std::ssize(game::brush_names));
            break;
        case Action::next_material: material_ = (material_ + 1) % materials_.size(); break;
        case Action::previous_material:
            material_ = (material_ + materials_.size() - 1) % materials_.size();
            break;
        case Action::undo: step_history(Tool::undo); break;
        case Action::redo: step_history(Tool::redo); break;
        case Action::grenade: perform(game::Act::grenade, aim); break;
        case Action::smoke: perform(game::Act::smoke_grenade, aim); break;
        case Action::shoot: perform(game::Act::shot, aim); break;
        case Action::boulder: perform(game::Act::boulder, aim); break;
        case Action::supply: switch_supply(); break;
        case Action::interior: {
            const bool is_inside = session_.land().is_in_interior(session_.player().eye());
            travel_ = is_inside ? "left your interior" : "entered your interior";
            session_.start_use({.tool = is_inside ? Tool::leave : Tool::enter});
            break;
        }
        case Action::style:
            if (const Result<> styled = show_next_style(session_.world()); !styled)
                tell(styled.error().message);
            break;
        default: break;
    }
}

void HeldTool::take_outcomes() {
    game::Authority* authority = session_.authority();
    for (const Result<EditResult>& outcome : session_.take_outcomes()) {
        if (outcome && outcome->changed) {
            tell(describe(outcome));
        } else {
            const std::string travel = std::exchange(travel_, {});
            tell(!outcome ? describe(outcome) : travel.empty() ? "nothing gives way" : travel);
        }
        // A client's events have only what the game did in the player's name.
        if (outcome && authority == nullptr) count_gold(outcome->dug, outcome->built);
    }
    const AuthorId own = authority != nullptr ? (*authority->digger({}))->author() : AuthorId{};
    for (const Edited& edited : session_.world().events().edited) {
        if (!own || edited.author == own) count_gold(edited.dug, edited.built);
    }
}

ToolRequest HeldTool::request(Tool tool, Vec3 aim) const {
    return {.tool = tool,
            .aim = aim,
            .material = tool == Tool::build || tool == Tool::paint ? material() : "",
            .brush = brush_};
}

std::string HeldTool::tool_name() const {
    if (tool_ != Tool::sculpt)
        return std::string(game::tool_names[static_cast<std::size_t>(tool_)]);
    return fmt::format("sculpt: {}", game::brush_names[static_cast<std::size_t>(brush_)]);
}

std::string HeldTool::status() const {
    if (materials_.empty()) return "nothing to dig";
    return fmt::format("{} | building with {}{}{}", tool_name(), material(),
                       outcome_.empty() ? "" : " | ", outcome_);
}

void HeldTool::refresh_materials() {
    const std::vector<std::string_view> names = game::material_names(session_.world());
    if (std::ranges::equal(names, materials_)) return;
    const auto chosen = std::ranges::find(names, material());
    material_ = chosen == names.end() ? 0 : static_cast<std::size_t>(chosen - names.begin());
    materials_.assign(names.begin(), names.end());
}

void HeldTool::perform(game::Act kind, Vec3 aim) {
    constexpr std::array deeds = {"threw a grenade", "threw a smoke grenade", "fired a shot",
                                  "dropped a boulder"};
    const Result<> done = session_.start_act(kind, aim);
    tell(done ? deeds[static_cast<std::size_t>(kind)] : done.error().message);
}

void HeldTool::step_history(Tool tool) {
    // Who plays a local world also owns it, and may take back a script's edits and explosions.
    if (session_.role() == game::Role::client) {
        session_.start_use({.tool = tool});
    } else {
        tell(describe(tool == Tool::undo ? session_.world().undo() : session_.world().redo()));
    }
}

void HeldTool::switch_supply() {
    if (session_.authority() == nullptr) return tell("the server decides whether building is free");
    DiggerDef rules = session_.rules();
    supply_ = rules.supply.value_or(supply_);
    rules.supply = rules.supply ? std::nullopt : std::optional(supply_);
    const Result<> set = (*session_.authority()->digger({}))->set_def(rules);
    const char* mode = rules.supply ? "supply mode: dig to build" : "building is free";
    tell(set ? mode : set.error().message);
}

void HeldTool::count_gold(const Amounts& dug, const Amounts& built) {
    for (const Amount& amount : dug) gold_ += amount.name == "gold" ? amount.cubic_metres : 0;
    for (const Amount& amount : built) gold_ -= amount.name == "gold" ? amount.cubic_metres : 0;
    gold_ = std::max(gold_, 0.0);
}

void HeldTool::tell(std::string outcome) {
    outcome_ = std::move(outcome);
    outcome_age_ = 0;
}

}  // namespace karst::sandbox
