#pragma once

#include <SDL.h>
#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "sandbox/play/bindings.hpp"

namespace karst::sandbox {

/// What the player wants in one frame.
struct PlayerInput {
    bool has(Action action) const { return std::ranges::count(pressed, action) > 0; }
    /// A tap that is shorter than a frame counts.
    bool holds(Action action) const { return held.contains(action) || has(action); }

    double ahead = 0, right = 0;         ///< -1 to 1.
    double turn_right = 0, turn_up = 0;  ///< Radians.
    std::vector<Action> pressed;
    std::set<Action> held;
    std::optional<int> material;  ///< Counted from 0.
};

/// Turns the events of the keyboard, the mouse and any gamepads into intents.
class Controls {
public:
    Bindings& bindings() { return bindings_; }
    const Bindings& bindings() const { return bindings_; }
    /// Whichever was pressed last.
    Device device() const { return device_; }

    /// Gives the action that the event sets off, if any.
    std::optional<Action> take(const SDL_Event& event);
    /// What the events since the last call come to.
    PlayerInput finish_frame(double seconds);
    /// Forgets what is held and what has been pressed.
    void let_go();

    using Slot = std::pair<Action, Device>;
    /// The next press on that device is bound to the action, and does nothing else. Escape cancels.
    void await(std::optional<Slot> slot) { awaited_ = slot; }
    std::optional<Slot> awaited() const { return awaited_; }

private:
    std::optional<Action> change(Device device, const std::string& input, bool is_down);
    std::optional<Action> take_from_gamepad(const SDL_Event& event);
    double tilt(SDL_GameControllerAxis axis) const;

    Bindings bindings_;
    Device device_ = Device::keyboard;
    std::optional<Slot> awaited_;
    PlayerInput intent_;
    std::map<std::pair<Device, std::string>, Action> down_;
    std::array<double, SDL_CONTROLLER_AXIS_MAX> axes_ = {};
    bool is_shifted_ = false;
    std::map<SDL_JoystickID, std::shared_ptr<SDL_GameController>> gamepads_;
};

}  // namespace karst::sandbox
