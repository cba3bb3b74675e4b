#pragma once

#include <string>
#include <vector>

#include "game/session.hpp"
#include "sandbox/play/controls.hpp"

namespace karst::sandbox {

/// The player's tool: what is chosen, the pace of a held button, and what came of it.
class HeldTool {
public:
    explicit HeldTool(game::Session& session) : session_(session) { refresh_materials(); }

    /// Gives whether the tool was swung.
    bool act(const PlayerInput& intent, Vec3 aim, double seconds);
    /// Call it once after each of the session's steps.
    void take_outcomes();

    /// What using the tool would ask for.
    ToolRequest request(Tool tool, Vec3 aim) const;
    Tool tool() const { return tool_; }
    std::string tool_name() const;
    /// To build and paint with. Empty in a world with no volume.
    std::string material() const { return materials_.empty() ? "" : materials_[material_]; }
    /// The last outcome or refusal, and the seconds since.
    const std::string& outcome() const { return outcome_; }
    double outcome_age() const { return outcome_age_; }
    /// Cubic metres dug, less what has been put back.
    double gold() const { return gold_; }
    /// The choices and the outcome, in one line.
    std::string status() const;

private:
    /// Volumes come and go, and their palettes with them.
    void refresh_materials();
    void press(Action action, Vec3 aim);
    void perform(game::Act kind, Vec3 aim);
    void step_history(Tool tool);
    void switch_supply();
    void count_gold(const Amounts& dug, const Amounts& built);
    void tell(std::string outcome);

    game::Session& session_;
    std::vector<std::string> materials_;
    std::size_t material_ = 0;
    Tool tool_ = Tool::dig;
    Brush brush_ = Brush::raise;
    SupplyDef supply_;  ///< For when supply mode comes on again.
    double until_repeat_ = 0, outcome_age_ = 0, gold_ = 0;
    std::string outcome_;
    std::string travel_;  ///< What to say once the way into or out of an interior is done.
};

}  // namespace karst::sandbox
