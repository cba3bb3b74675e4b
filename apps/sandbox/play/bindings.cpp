#include "sandbox/play/bindings.hpp"

#include <SDL.h>
#include <fmt/core.h>
#include <algorithm>
#include <fstream>
#include <sstream>

#include "disk/atomic_file.hpp"
#include "scene/table.hpp"
#include "scene/user_text.hpp"

namespace karst::sandbox {
namespace {

constexpr std::array<std::string_view, 2> device_names = {"keyboard", "gamepad"};

bool is_input(const std::string& name, Device device) {
    if (name.empty()) return true;
    if (device == Device::keyboard) {
        return name == SDL_GetScancodeName(SDL_GetScancodeFromName(name.c_str())) ||
               std::ranges::count(Bindings::mouse_inputs, name) > 0;
    }
    const std::string plain =
        name.substr(name.starts_with(Bindings::pad_shift) ? Bindings::pad_shift.size() : 0);
    return plain == "lefttrigger" || plain == "righttrigger" ||
           (plain == lower_case(plain) &&
            SDL_GameControllerGetButtonFromString(plain.c_str()) != SDL_CONTROLLER_BUTTON_INVALID);
}

}  // namespace

Bindings::Bindings() {
    for (std::size_t i = 0; i < actions.size(); ++i)
        std::ranges::copy(actions[i].defaults, inputs_[i].begin());
}

Result<Bindings> Bindings::read(const std::filesystem::path& file) {
    std::ostringstream text;
    text << std::ifstream(file).rdbuf();
    const Result<scene::TomlValue> value = scene::parse_toml(text.str(), printable_path(file));
    if (!value) return value.error();
    Bindings bindings;
    scene::Document document{file};
    scene::Table top(*value, document);
    for (const Device device : {Device::keyboard, Device::gamepad}) {
        std::optional<scene::Table> table =
            top.table(device_names[static_cast<std::size_t>(device)]);
        if (!table) continue;
        for (const ActionInfo& info : actions) {
            std::string name;
            if (!table->read(info.name, name)) continue;
            bindings.bind(info.action, device, name);
            if (is_input(name, device)) continue;
            table->fail(info.name, {.message = fmt::format(
                                        "{} is {}; it must name an input such as \"{}\"", info.name,
                                        in_quotes(name), Bindings().input(Action::jump, device))});
        }
        table->finish("a table of keys");
    }
    top.finish("a file of keys");
    if (document.error) return *document.error;
    return bindings;
}

Result<> Bindings::write(const std::filesystem::path& file) const {
    std::ostringstream stream;
    for (std::size_t device = 0; device < device_names.size(); ++device) {
        stream << '[' << device_names[device] << "]\n";
        for (std::size_t i = 0; i < actions.size(); ++i) {
            const char quote = inputs_[i][device] == "\\" ? '\'' : '"';
            stream << actions[i].name << " = " << quote << inputs_[i][device] << quote << '\n';
        }
    }
    const Result<> written = disk::write_file(file, disk::IfExists::replace, stream.str());
    if (written) return {};
    return Error{ErrorCode::io, fmt::format("cannot write the keys to \"{}\": {}",
                                            printable_path(file), written.error().message)};
}

std::string Bindings::label(Action action, Device device) const {
    const std::string& name = input(action, device);
    if (device == Device::keyboard || name.empty()) return name;
    constexpr std::array<std::array<std::string_view, 2>, 15> labels = {{{"a", "A"},
                                                                         {"b", "B"},
                                                                         {"x", "X"},
                                                                         {"y", "Y"},
                                                                         {"start", "Start"},
                                                                         {"leftstick", "L3"},
                                                                         {"rightstick", "R3"},
                                                                         {"leftshoulder", "LB"},
                                                                         {"rightshoulder", "RB"},
                                                                         {"lefttrigger", "LT"},
                                                                         {"righttrigger", "RT"},
                                                                         {"dpup", "Up"},
                                                                         {"dpdown", "Down"},
                                                                         {"dpleft", "Left"},
                                                                         {"dpright", "Right"}}};
    const bool is_shifted = name.starts_with(pad_shift);
    for (const auto& [known, short_name] : labels) {
        if (known == name.substr(is_shifted ? pad_shift.size() : 0))
            return fmt::format("{}{}", is_shifted ? "Back + " : "", short_name);
    }
    return name;
}

void Bindings::bind(Action action, Device device, const std::string& name) {
    const std::string old = input(action, device);
    const auto slot = static_cast<std::size_t>(device);
    for (auto& other : inputs_) {
        if (!name.empty() && other[slot] == name) other[slot] = old;
    }
    inputs_[static_cast<std::size_t>(action)][slot] = name;
}

}  // namespace karst::sandbox
