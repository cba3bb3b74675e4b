#pragma once

#include <string>
#include <vector>

#include "game/session.hpp"
#include "sandbox/play/controls.hpp"

namespace karst::sandbox {

/// The player's tool: the chosen material, the pace of a held button, and what came of it.
class Hand {
public:
    explicit Hand(game::Session& session);

    void act(const Intent& intent, Vec3 aim, double seconds);
    /// The material, and the last outcome or refusal.
    std::string status() const;

private:
    void choose_material(const Intent& intent);

    game::Session& session_;
    std::vector<std::string> materials_;
    int chosen_ = 0;
    double until_repeat_ = 0;  // Seconds.
    std::string outcome_;
};

}  // namespace karst::sandbox
