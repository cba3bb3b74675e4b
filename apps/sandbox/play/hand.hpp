#pragma once

#include <string>
#include <vector>

#include "game/session.hpp"
#include "sandbox/play/controls.hpp"

namespace karst::sandbox {

/// The player's tool: what is chosen, the pace of a held button, and what came of it.
class Hand {
public:
    explicit Hand(game::Session& session) : session_(session) {}

    void act(const Intent& intent, Vec3 aim, double seconds);
    /// What is chosen, and the last outcome or refusal.
    std::string status() const;

private:
    /// Volumes come and go, and their palettes with them.
    void refresh_materials();
    void choose(const Intent& intent);
    void use(Button button, Vec3 aim);
    void step_history(Tool tool);

    game::Session& session_;
    std::vector<std::string> materials_;
    int material_ = 0;
    Tool tool_ = Tool::dig;
    Brush brush_ = Brush::raise;
    double until_repeat_ = 0;  // Seconds.
    std::string outcome_;
};

}  // namespace karst::sandbox
