#include "sandbox/edit/sculpt_tool.hpp"

#include <algorithm>
#include <cmath>

#include "editor/splines.hpp"
#include "sandbox/edit/widgets.hpp"

namespace karst::sandbox::edit {

Sculpt SculptTool::sculpt(const Hit& at, bool inverts) const {
    using enum Brush;
    constexpr std::array opposites = {lower, raise, noise, flatten, smooth, ramp, amount};
    Sculpt made{.brush = inverts ? opposites[settings_.brush] : static_cast<Brush>(settings_.brush),
                .centre = at.point,
                .radius = settings_.radius,
                .strength = settings_.strength,
                .falloff = settings_.falloff,
                .wavelength = settings_.radius / 2};
    if (made.brush == amount && inverts) made.strength = -made.strength;
    if (made.brush == flatten) {
        // The plane is that of the stroke's first touch.
        const Hit first = start_.value_or(at);
        if (inverts) made.normal = first.normal;
        made.centre = at.point - made.normal * dot(at.point - first.point, made.normal);
    }
    return made;
}

void SculptTool::hover(const Pointer* pointer) {
    preview_ = {};
    if (pointer == nullptr) return;
    World& world = context_.world();
    const auto at = pointer->hit(world, start_ ? start_->volume : VolumeId{});
    if (!at) return;
    const Sculpt would = sculpt(*at, pointer->inverts);
    colour_ = would.brush == Brush::lower || would.strength < 0 ? removing_colour : adding_colour;
    if (would.brush == Brush::ramp && start_)
        preview_.add_ramp(start_->point, at->point, would.radius);
    if (!settings_.shows_preview) return;
    preview_.lay_rings(world, *at, would.radius, would.brush == Brush::ramp ? 0 : would.falloff);
    if (would.brush == Brush::ramp) return;
    const double reach = std::min(settings_.strength / 2, would.radius);  // Half a second's worth.
    preview_.add_sheet(world, *at, settings_, [&](const Hit& ground) {
        const WorldPos p = ground.point;
        switch (would.brush) {
            case Brush::flatten: return p - would.normal * dot(p - would.centre, would.normal);
            case Brush::smooth: return p - at->normal * (dot(p - at->point, at->normal) / 2);
            case Brush::noise:
                return p + ground.normal * (reach / 2 * std::sin(3 * p.x / would.wavelength) *
                                            std::sin(3 * p.z / would.wavelength));
            case Brush::amount: return p + ground.normal * reach;
            default: return p + Vec3{.y = reach};
        }
    });
}

void SculptTool::press(const Pointer& pointer) {
    start_ = pointer.hit(context_.world());
    if (!start_) return;
    context_.say(brush_names[static_cast<int>(sculpt(*start_, pointer.inverts).brush)]);
    context_.level().begin_stroke(context_.message());
    ramp_end_ = start_->point;
    owed_ = 0.1;  // So that a click shows.
}

void SculptTool::drag(const Pointer& pointer, double seconds) {
    constexpr double shortest_step = 1.0 / 30, longest_step = 0.25;
    if (!start_) return;
    const auto at = pointer.hit(context_.world(), start_->volume);
    const SceneItem* thing = context_.find(start_->volume);
    if (!at || thing == nullptr) return;
    ramp_end_ = at->point;
    Sculpt step = sculpt(*at, pointer.inverts);
    owed_ += std::min(seconds, longest_step);
    // A voxel cannot store a much smaller move.
    if (step.brush == Brush::ramp || owed_ < shortest_step ||
        owed_ * settings_.strength < thing->def.voxel_size / 16)
        return;
    step.strength *= std::exchange(owed_, 0);
    context_.post(step, start_->volume);
}

void SculptTool::release() {
    const std::optional<Hit> start = std::exchange(start_, {});
    if (!start) return;
    Sculpt ramp = sculpt(*start, false);
    if (ramp.brush == Brush::ramp && ramp_end_ != start->point) {
        const SceneItem* thing = context_.find(start->volume);
        if (thing != nullptr && std::holds_alternative<Terrain>(thing->def.base)) {
            const Result<> added = editor::add_ramp(context_.level(), std::string(thing->name),
                                                    start->point, ramp_end_, 2 * ramp.radius);
            context_.conclude(added, "Ramp: done");
            return;
        }
        ramp.end = ramp_end_;
        context_.post(ramp, start->volume);
    }
    context_.end_stroke();
}

void SculptTool::options() {
    choice_grid(brush_names, settings_.brush, 3);
    slider("Radius", settings_.radius, BrushSettings::least_radius, BrushSettings::most_radius,
           "%.2f m");
    slider("Strength", settings_.strength, 0.05, 30,
           static_cast<Brush>(settings_.brush) == Brush::ramp ? "%.2f m" : "%.2f m/s");
    slider("Falloff", settings_.falloff, 0, 1, "%.2f");
    ImGui::Checkbox("Preview (P)", &settings_.shows_preview);
}

std::string SculptTool::hint() const {
    constexpr std::array hints = {
        "Hold to raise. Shift lowers.",
        "Hold to lower. Shift raises.",
        "Hold to smooth. Shift roughens.",
        "Drag to level to the height where you press. Shift keeps the slope there.",
        "Hold to roughen. Shift smooths.",
        "Drag from one end of the ramp to the other.",
        "Hold to add rock. Shift removes it."};
    return std::string(hints[settings_.brush]) + " B: next brush. [ ]: size.";
}

}  // namespace karst::sandbox::edit
