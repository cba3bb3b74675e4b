#include "sandbox/play/controls.hpp"

#include <cmath>
#include <utility>

namespace karst::sandbox {
namespace {

constexpr double radians_per_count = 0.0025;
constexpr double stick_radians_per_second = 3;
constexpr double dead_zone = 0.2;

}  // namespace

std::optional<Action> Controls::take(const SDL_Event& event) {
    switch (event.type) {
        case SDL_KEYDOWN:
        case SDL_KEYUP:
            if (event.key.repeat != 0) return {};
            return change(Device::keyboard, SDL_GetScancodeName(event.key.keysym.scancode),
                          event.type == SDL_KEYDOWN);
        case SDL_MOUSEBUTTONDOWN:
        case SDL_MOUSEBUTTONUP:
            if (event.button.button < SDL_BUTTON_LEFT || event.button.button > SDL_BUTTON_X2)
                return {};
            return change(
                Device::keyboard,
                std::string(Bindings::mouse_inputs[event.button.button - SDL_BUTTON_LEFT]),
                event.type == SDL_MOUSEBUTTONDOWN);
        case SDL_MOUSEWHEEL: {
            if (event.wheel.y == 0) return {};
            const std::string notch = event.wheel.y > 0 ? "Wheel up" : "Wheel down";
            const std::optional<Action> action = change(Device::keyboard, notch, true);
            change(Device::keyboard, notch, false);
            return action;
        }
        case SDL_MOUSEMOTION:
            intent_.turn_right += event.motion.xrel * radians_per_count;
            intent_.turn_up -= event.motion.yrel * radians_per_count;
            return {};
        default: return take_from_gamepad(event);
    }
}

std::optional<Action> Controls::take_from_gamepad(const SDL_Event& event) {
    switch (event.type) {
        case SDL_CONTROLLERDEVICEADDED:
            if (SDL_GameController* gamepad = SDL_GameControllerOpen(event.cdevice.which))
                gamepads_[SDL_JoystickGetDeviceInstanceID(event.cdevice.which)].reset(
                    gamepad, SDL_GameControllerClose);
            return {};
        case SDL_CONTROLLERDEVICEREMOVED:
            gamepads_.erase(event.cdevice.which);
            axes_ = {};
            is_shifted_ = false;
            let_go();
            return {};
        case SDL_CONTROLLERBUTTONDOWN:
        case SDL_CONTROLLERBUTTONUP: {
            const auto button = static_cast<SDL_GameControllerButton>(event.cbutton.button);
            const bool is_down = event.type == SDL_CONTROLLERBUTTONDOWN;
            if (button == SDL_CONTROLLER_BUTTON_BACK) is_shifted_ = is_down;
            const char* name = SDL_GameControllerGetStringForButton(button);
            if (button == SDL_CONTROLLER_BUTTON_BACK || name == nullptr) return {};
            return change(Device::gamepad, name, is_down);
        }
        case SDL_CONTROLLERAXISMOTION: {
            const auto axis = static_cast<SDL_GameControllerAxis>(event.caxis.axis);
            const double now = static_cast<double>(event.caxis.value) / SDL_JOYSTICK_AXIS_MAX;
            const double before = std::exchange(axes_[axis], now);
            if (axis < SDL_CONTROLLER_AXIS_TRIGGERLEFT || (now > 0.5) == (before > 0.5)) return {};
            return change(Device::gamepad, SDL_GameControllerGetStringForAxis(axis), now > 0.5);
        }
        default: return {};
    }
}

std::optional<Action> Controls::change(Device device, const std::string& input, bool is_down) {
    down_.erase({device, input});
    if (!is_down || input.empty()) return {};
    device_ = device;
    const std::string name =
        device == Device::gamepad && is_shifted_ ? std::string(Bindings::pad_shift) + input : input;
    if (awaited_) {
        if (awaited_->second == device && name != "Escape")
            bindings_.bind(awaited_->first, device, name);
        awaited_.reset();
        return {};
    }
    for (const ActionInfo& info : actions) {
        if (bindings_.input(info.action, device) != name) continue;
        intent_.pressed.push_back(info.action);
        return down_[{device, input}] = info.action;
    }
    if (name.size() == 1 && name[0] >= '1' && name[0] <= '9') intent_.material = name[0] - '1';
    return {};
}

double Controls::tilt(SDL_GameControllerAxis axis) const {
    return std::copysign(
        std::clamp((std::abs(axes_[axis]) - dead_zone) / (1 - dead_zone), 0.0, 1.0), axes_[axis]);
}

PlayerInput Controls::finish_frame(double seconds) {
    PlayerInput intent = std::exchange(intent_, {});
    for (const auto& [input, action] : down_) intent.held.insert(action);
    const auto along = [&](Action more, Action less, double stick) {
        return std::clamp((intent.holds(more) ? 1 : 0) - (intent.holds(less) ? 1 : 0) + stick, -1.0,
                          1.0);
    };
    intent.ahead = along(Action::forward, Action::back, -tilt(SDL_CONTROLLER_AXIS_LEFTY));
    intent.right = along(Action::right, Action::left, tilt(SDL_CONTROLLER_AXIS_LEFTX));
    // Squared, so that a light touch aims finely.
    const auto turn = [&](SDL_GameControllerAxis axis) {
        return tilt(axis) * std::abs(tilt(axis)) * stick_radians_per_second * seconds;
    };
    intent.turn_right += turn(SDL_CONTROLLER_AXIS_RIGHTX);
    intent.turn_up -= turn(SDL_CONTROLLER_AXIS_RIGHTY);
    return intent;
}

void Controls::let_go() {
    intent_ = {};
    down_.clear();
}

}  // namespace karst::sandbox
