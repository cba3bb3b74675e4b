#include "sandbox/edit/sky_section.hpp"

#include <imgui.h>
#include <algorithm>
#include <cmath>
#include <numbers>

#include "sandbox/edit/widgets.hpp"

namespace karst::sandbox::edit {
namespace {

/// As two angles, which are easier to drag than a vector. It gives whether either has changed.
bool sun_sliders(Vec3& direction) {
    constexpr double degree = std::numbers::pi / 180;
    double heading = std::atan2(direction.x, -direction.z) / degree;
    double height = std::atan2(direction.y, std::hypot(direction.x, direction.z)) / degree;
    const bool turns = slider("sun heading", heading, -180, 180, "%.0f°");
    // Short of the zenith, where the heading would be lost.
    const bool rises = slider("sun height", height, -20, 89, "%.0f°");
    if (!turns && !rises) return false;
    const double level = std::cos(height * degree);
    direction = {level * std::sin(heading * degree), std::sin(height * degree),
                 -level * std::cos(heading * degree)};
    return true;
}

bool sky_colour_row(const char* label, std::array<double, 3>& colour) {
    std::array<float, 3> rgb = {};
    std::ranges::transform(colour, rgb.begin(),
                           [](double part) { return static_cast<float>(part); });
    row_label(label);
    if (!ImGui::ColorEdit3((std::string("##") + label).c_str(), rgb.data())) return false;
    std::ranges::transform(rgb, colour.begin(),
                           [](float part) { return std::clamp<double>(part, 0, 1); });
    return true;
}

bool sky_widgets(SkyDef& sky) {
    constexpr double first_fog = 200;
    bool is_changed = sun_sliders(sky.sun_direction);
    is_changed |= sky_colour_row("sun colour", sky.sun_colour);
    is_changed |= slider("sun strength", sky.sun_strength, 0, 4, "%.2f");
    is_changed |= sky_colour_row("fog colour", sky.fog_colour);
    if (bool has_fog = sky.fog_distance.has_value(); ImGui::Checkbox("fog", &has_fog)) {
        sky.fog_distance = has_fog ? std::optional(first_fog) : std::nullopt;
        is_changed = true;
    }
    if (sky.fog_distance)
        is_changed |= slider("fog distance", *sky.fog_distance, 5, 20'000, "%.0f m");
    return is_changed;
}

/// Writes only the keys that differ, so that the others stay as the user wrote them.
Result<> write_sky(Document& document, const SkyDef& before, const SkyDef& after) {
    const auto rounded = [](double value) { return std::round(value * 1e4) / 1e4; };
    const auto three = [&](const auto& parts) {
        const auto [x, y, z] = parts;
        return Vec3{rounded(x), rounded(y), rounded(z)};
    };
    const Place table = {{"sky"}};
    Keys keys;
    if (after.sun_direction != before.sun_direction)
        keys.emplace_back("sun_direction", three(after.sun_direction));
    if (after.sun_colour != before.sun_colour)
        keys.emplace_back("sun_colour", three(after.sun_colour));
    if (after.sun_strength != before.sun_strength)
        keys.emplace_back("sun_strength", after.sun_strength);
    if (after.fog_colour != before.fog_colour)
        keys.emplace_back("fog_colour", three(after.fog_colour));
    if (after.fog_distance && after.fog_distance != before.fog_distance)
        keys.emplace_back("fog_distance", *after.fog_distance);
    for (const auto& [key, value] : keys) {
        if (auto set = document.set(table, key, value); !set) return set;
    }
    return after.fog_distance ? Result<>() : document.erase(table, "fog_distance");
}

}  // namespace

void SkySection::show(EditorContext& context) {
    const SkyDef before = context.text().scene().sky;
    bool resets = false;
    if (ImGui::CollapsingHeader("Sun and fog")) {
        if (SkyDef sky = shown(context); sky_widgets(sky)) dragged_ = sky;
        resets =
            context.document().find({}, "sky") != nullptr && wide_button("Back to the default sky");
    }
    if (resets) {
        context.change("Reset the sky",
                       [](Document& document) { return document.erase({}, "sky"); });
    }
    if (!dragged_ || ImGui::IsAnyItemActive()) return;
    const SkyDef after = *std::exchange(dragged_, std::nullopt);
    if (after == before) return;
    context.change("Change the sky",
                   [&](Document& document) { return write_sky(document, before, after); });
}

}  // namespace karst::sandbox::edit
