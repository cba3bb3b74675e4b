#include "sandbox/play/hand.hpp"

#include <algorithm>

#include <fmt/core.h>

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

}  // namespace

void Hand::act(const Intent& intent, Vec3 aim, double seconds) {
    refresh_materials();
    if (materials_.empty()) return;  // A world with no volume.
    choose(intent);
    until_repeat_ -= seconds;
    if (intent.clicked || (intent.held && until_repeat_ <= 0)) {
        use(intent.clicked ? *intent.clicked : *intent.held, aim);
        until_repeat_ = repeat_seconds;
    }
    if (intent.history) step_history(*intent.history);
    if (intent.teleport) {
        const bool is_inside = session_.land().is_in_interior(session_.player().eye());
        outcome_ = describe(session_.use({.tool = is_inside ? Tool::leave : Tool::enter}));
    }
    if (intent.act) {
        const auto done = session_.act(*intent.act, aim);
        constexpr std::array deeds = {"threw a grenade", "threw a smoke grenade", "fired a shot",
                                      "dropped a boulder"};
        outcome_ = done ? deeds[static_cast<std::size_t>(*intent.act)] : done.error().message;
    }
    for (const auto& outcome : session_.take_outcomes()) outcome_ = describe(outcome);
}

std::string Hand::status() const {
    if (materials_.empty()) return "nothing to dig";
    std::string text(game::tool_names[static_cast<std::size_t>(tool_)]);
    if (tool_ == Tool::sculpt) {
        text += fmt::format(": {}", game::brush_names[static_cast<std::size_t>(brush_)]);
    }
    return fmt::format("{} | building with {}{}{}", text, materials_[material_],
                       outcome_.empty() ? "" : " | ", outcome_);
}

void Hand::refresh_materials() {
    const std::vector<std::string_view> names = game::material_names(session_.world());
    if (std::ranges::equal(names, materials_)) return;
    const auto chosen =
        materials_.empty() ? names.end() : std::ranges::find(names, materials_[material_]);
    material_ = chosen == names.end() ? 0 : static_cast<int>(chosen - names.begin());
    materials_.assign(names.begin(), names.end());
}

void Hand::choose(const Intent& intent) {
    const int count = static_cast<int>(materials_.size());
    if (intent.material && *intent.material < count) material_ = *intent.material;
    material_ = (material_ + intent.material_steps % count + count) % count;
    tool_ = intent.tool.value_or(tool_);
    if (intent.brush_steps == 0) return;
    tool_ = Tool::sculpt;
    brush_ = static_cast<Brush>((static_cast<int>(brush_) + intent.brush_steps) %
                                std::ssize(game::brush_names));
}

void Hand::use(Button button, Vec3 aim) {
    ToolRequest request{
        .tool = button == Button::left ? tool_ : Tool::build, .aim = aim, .brush = brush_};
    if (request.tool == Tool::build || request.tool == Tool::paint) {
        request.material = materials_[material_];
    }
    session_.start_use(request);
}

void Hand::step_history(Tool tool) {
    // Who plays a local world also owns it, and may take back a script's edits and explosions.
    if (session_.role() == game::Role::client) {
        session_.start_use({.tool = tool});
    } else {
        outcome_ = describe(tool == Tool::undo ? session_.world().undo() : session_.world().redo());
    }
}

}  // namespace karst::sandbox
