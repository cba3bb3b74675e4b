#include "sandbox/play/hand.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace karst::sandbox {
namespace {

constexpr double repeat_seconds = 0.25;

std::string describe(const Result<EditResult>& outcome) {
    if (!outcome) return outcome.error().message;
    const bool built = !outcome->built.empty();
    const Amounts& amounts = built ? outcome->built : outcome->dug;
    if (amounts.empty()) return {};
    std::string text = built ? "built" : "dug";
    for (const Amount& amount : amounts) {
        text += fmt::format("{} {:.1f} m³ of {}", &amount == amounts.data() ? "" : ",",
                            amount.cubic_metres, amount.name);
    }
    return text;
}

}  // namespace

Hand::Hand(game::Session& session) : session_(session) {
    for (const Volume& volume : session.world().volumes()) {
        for (const MaterialDef& material : volume.materials()) {
            if (std::ranges::count(materials_, material.name) == 0) {
                materials_.push_back(material.name);
            }
        }
    }
}

void Hand::act(const Intent& intent, Vec3 aim, double seconds) {
    if (materials_.empty()) return;  // A world with no volume.
    choose_material(intent);
    until_repeat_ -= seconds;
    if (intent.clicked || (intent.held && until_repeat_ <= 0)) {
        const Tool tool = intent.clicked ? *intent.clicked : *intent.held;
        session_.start_use({tool, aim, tool == Tool::build ? materials_[chosen_] : ""});
        until_repeat_ = repeat_seconds;
    }
    for (const auto& outcome : session_.take_outcomes()) outcome_ = describe(outcome);
}

std::string Hand::status() const {
    if (materials_.empty()) return "nothing to dig";
    return "building with " + materials_[chosen_] + (outcome_.empty() ? "" : " | " + outcome_);
}

void Hand::choose_material(const Intent& intent) {
    const int count = static_cast<int>(materials_.size());
    if (intent.material && *intent.material < count) chosen_ = *intent.material;
    chosen_ = (chosen_ + intent.material_steps % count + count) % count;
}

}  // namespace karst::sandbox
