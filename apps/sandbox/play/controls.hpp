#pragma once

#include <optional>
#include <string_view>

#include <karst/digger.hpp>

union SDL_Event;

#include "game/throwables.hpp"

namespace karst::sandbox {

enum class Button { left, right };

/// What the player wants in one frame.
struct Intent {
    double ahead = 0, right = 0;         ///< -1 to 1.
    double turn_right = 0, turn_up = 0;  ///< Radians.
    bool run = false, jump = false, quit = false;
    std::optional<Button> clicked, held;
    std::optional<Tool> tool;  ///< For the left button.
    int brush_steps = 0;
    std::optional<Tool> history;  ///< Undo or redo.
    std::optional<game::Act> act;
    bool teleport = false;
    bool restyle = false;
    std::optional<int> material;  ///< Counted from 0.
    int material_steps = 0;
};

/// Turns the keyboard and the mouse into intents. It needs an open Window.
class Controls {
public:
    static constexpr std::string_view help =
        "W A S D        walk; with Shift, run\n"
        "Space          jump\n"
        "Mouse          look\n"
        "Left button    use the chosen tool\n"
        "Right button   build\n"
        "Z X C V        choose the tool: dig, build, paint, sculpt\n"
        "B              choose the next brush to sculpt with\n"
        "1 to 9, wheel  choose the material to build and paint with\n"
        "U, R           undo, redo\n"
        "G, H           throw a grenade, a smoke grenade\n"
        "F, O           fire a shot, drop a boulder\n"
        "I              go into your interior, or come out\n"
        "T              show the next style of mesh\n"
        "Esc            free the mouse; again, quit\n";

    Controls() { capture_mouse(true); }

    Intent poll();

private:
    void capture_mouse(bool capture);
    void on_key(const SDL_Event& event, Intent& intent);
    void on_mouse(const SDL_Event& event, Intent& intent);

    bool captured_ = false;
    std::optional<Button> held_;
};

}  // namespace karst::sandbox
