#pragma once

#include <array>
#include <filesystem>
#include <karst/result.hpp>
#include <string>

namespace karst::sandbox {

enum class Action {
    forward,
    back,
    left,
    right,
    run,
    jump,
    use,
    quick_build,
    dig,
    build,
    paint,
    sculpt,
    next_brush,
    next_material,
    previous_material,
    undo,
    redo,
    grenade,
    smoke,
    shoot,
    boulder,
    supply,
    interior,
    style,
    view,
    keys,
    overlay,
    console,
    edit,
    menu
};
enum class Device { keyboard, gamepad };  ///< The mouse counts with the keyboard.

struct ActionInfo {
    Action action;
    std::string_view name, label;
    std::array<std::string_view, 2> defaults;  ///< For each Device.
};

/// In the order of Action.
inline constexpr std::array<ActionInfo, 30> actions = {{
    {Action::forward, "forward", "Walk forward", {"W", ""}},
    {Action::back, "back", "Walk back", {"S", ""}},
    {Action::left, "left", "Walk left", {"A", ""}},
    {Action::right, "right", "Walk right", {"D", ""}},
    {Action::run, "run", "Run", {"Left Shift", "leftstick"}},
    {Action::jump, "jump", "Jump", {"Space", "a"}},
    {Action::use, "use", "Use the tool", {"Left button", "righttrigger"}},
    {Action::quick_build, "quick_build", "Build at once", {"Right button", "lefttrigger"}},
    {Action::dig, "dig", "Tool: dig", {"Z", "dpup"}},
    {Action::build, "build", "Tool: build", {"X", "dpright"}},
    {Action::paint, "paint", "Tool: paint", {"C", "dpdown"}},
    {Action::sculpt, "sculpt", "Tool: sculpt", {"V", "dpleft"}},
    {Action::next_brush, "next_brush", "Next brush", {"B", "leftshoulder"}},
    {Action::next_material, "next_material", "Next material", {"Wheel down", "rightshoulder"}},
    {Action::previous_material,
     "previous_material",
     "Previous material",
     {"Wheel up", "back+rightshoulder"}},
    {Action::undo, "undo", "Undo", {"U", "x"}},
    {Action::redo, "redo", "Redo", {"R", "y"}},
    {Action::grenade, "grenade", "Grenade", {"G", "b"}},
    {Action::smoke, "smoke", "Smoke grenade", {"H", "back+b"}},
    {Action::shoot, "shoot", "Shoot", {"F", "back+x"}},
    {Action::boulder, "boulder", "Drop a boulder", {"O", "back+y"}},
    {Action::supply, "supply", "Switch supply mode", {"M", "back+dpup"}},
    {Action::interior, "interior", "Your interior", {"I", "back+a"}},
    {Action::style, "style", "Next mesh style", {"T", "back+dpright"}},
    {Action::view, "view", "First or third person", {"Q", "rightstick"}},
    {Action::keys, "keys", "Show these keys", {"F1", "back+dpleft"}},
    {Action::overlay, "overlay", "Debug overlay", {"F3", "back+dpdown"}},
    {Action::console, "console", "Console", {"`", ""}},
    {Action::edit, "edit", "Edit or play", {"Tab", ""}},
    {Action::menu, "menu", "Menu", {"Escape", "start"}},
}};

/// What sets off each action. An input goes by its name: SDL's for a key's place, one of
/// `mouse_inputs`, or SDL's for a gamepad's button or trigger, perhaps after "back+".
class Bindings {
public:
    /// In the order of SDL's buttons, and then the wheel.
    static constexpr std::array<std::string_view, 7> mouse_inputs = {
        "Left button", "Middle button", "Right button", "Button 4",
        "Button 5",    "Wheel up",      "Wheel down"};
    static constexpr std::string_view pad_shift = "back+";

    Bindings();
    /// The defaults for all that the file does not name, or if there is no file.
    static Result<Bindings> read(const std::filesystem::path& file);
    Result<> write(const std::filesystem::path& file) const;

    /// Empty if it has none.
    const std::string& input(Action action, Device device) const {
        return inputs_[static_cast<std::size_t>(action)][static_cast<std::size_t>(device)];
    }
    /// The same as a player would say it.
    std::string label(Action action, Device device) const;
    /// An action that had the input gets this one's old input.
    void bind(Action action, Device device, const std::string& name);

private:
    std::array<std::array<std::string, 2>, actions.size()> inputs_;
};

}  // namespace karst::sandbox
