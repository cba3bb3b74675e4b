#include "sandbox/edit/sculpt_tool.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <karst/import.hpp>

#include "editor/splines.hpp"
#include "sandbox/edit/widgets.hpp"
#include "scene/user_text.hpp"

namespace karst::sandbox::edit {

Sculpt SculptTool::sculpt(const Hit& at, bool inverts) const {
    using enum Brush;
    constexpr std::array opposites = {lower, raise,  noise, flatten, smooth,
                                      ramp,  amount, slump, erode,   smooth};
    Sculpt made = own_;
    made.brush = inverts ? opposites[settings_.brush] : brush();
    made.centre = at.point;
    made.radius = settings_.radius;
    made.strength = made.brush == amount && inverts ? -settings_.strength : settings_.strength;
    made.wavelength = settings_.radius * bump_size_;
    if (made.brush == ramp) made.image.reset();
    if (!made.image) made.falloff = settings_.falloff;
    // A plane, or an image on a wall, is that of the stroke's first touch.
    const Hit first = start_.value_or(at);
    if (made.brush == terrace || (made.brush == flatten && has_height_)) {
        made.height = height_;
    } else if (made.brush == flatten) {
        if (inverts) made.normal = first.normal;
        made.centre = at.point - made.normal * dot(at.point - first.point, made.normal);
    } else if ((made.brush == smooth || made.brush == noise || made.brush == amount) &&
               first.normal.y < 0.6) {
        made.normal = first.normal;
    }
    return made;
}

WorldPos SculptTool::moved(const Sculpt& stroke, const Hit& at, const Hit& ground) const {
    const double reach = std::min(settings_.strength / 2, stroke.radius);
    const WorldPos p = ground.point;
    switch (stroke.brush) {
        case Brush::flatten:
            if (stroke.height)
                return p + Vec3{.y = std::clamp(*stroke.height - p.y, -reach, reach)};
            return p - stroke.normal * dot(p - stroke.centre, stroke.normal);
        case Brush::smooth: return p - at.normal * (dot(p - at.point, at.normal) / 2);
        case Brush::noise:
            return p + ground.normal * (reach / 2 * std::sin(3 * p.x / stroke.wavelength) *
                                        std::sin(3 * p.z / stroke.wavelength));
        case Brush::amount: return p + ground.normal * reach;
        case Brush::terrace:
            return p - Vec3{.y = std::remainder(p.y - height_, stroke.step_height)};
        case Brush::erode:
        case Brush::slump: return p + Vec3{.y = reach * (1 - ground.normal.y)};
        default: return p + Vec3{.y = reach};
    }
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
    const auto moved_to = [&](const Hit& ground) { return moved(would, *at, ground); };
    if (would.image) return preview_.add_image_sheet(world, *at, would, moved_to);
    preview_.lay_rings(world, *at, would.radius, would.brush == Brush::ramp ? 0 : would.falloff);
    if (would.brush != Brush::ramp) preview_.add_sheet(world, *at, settings_, moved_to);
}

void SculptTool::press(const Pointer& pointer) {
    start_ = pointer.hit(context_.world());
    if (!start_) return;
    if (brush() == Brush::flatten && has_height_ && pointer.inverts) {
        height_ = std::round(std::exchange(start_, {})->point.y * 100) / 100;
        return context_.say(fmt::format("Height: {} m", height_));
    }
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
    const bool has_image = own_.image && brush() != Brush::ramp;
    slider("Falloff", has_image ? own_.falloff : settings_.falloff, 0, 1, "%.2f");
    show_own_options();
    if (brush() != Brush::ramp) show_image_options();
    ImGui::Checkbox("Preview (P)", &settings_.shows_preview);
}

void SculptTool::show_own_options() {
    if (brush() == Brush::flatten) ImGui::Checkbox("To a fixed height", &has_height_);
    if (brush() == Brush::terrace) slider("Step", own_.step_height, 0.25, 50, "%.2f m");
    if (brush() == Brush::terrace || (brush() == Brush::flatten && has_height_)) {
        row_label("Height");
        ImGui::InputDouble("##Height", &height_, 0, 0, "%.2f", ImGuiInputTextFlags_AutoSelectAll);
    }
    if (brush() == Brush::noise) {
        slider("Bumps", bump_size_, 0.05, 2, "%.2f radii");
        row_label("Octaves");
        ImGui::SliderInt("##Octaves", &own_.octaves, 1, 8, "%d", ImGuiSliderFlags_AlwaysClamp);
    }
    if (brush() == Brush::noise || brush() == Brush::erode) whole_number("Seed", own_.seed);
    if (brush() == Brush::slump) slider("Angle", own_.angle, 5, 85, "%.0f degrees");
    if ((brush() == Brush::erode || brush() == Brush::slump) && wide_button("Erode terrain..."))
        context_.asks_to_erode = true;
}

void SculptTool::show_image_options() {
    const auto take = [this](const std::filesystem::path& file) {
        Result<Heightmap> image = read_brush_image(file);
        if (!image) return context_.conclude(image.error(), {});
        own_.image = std::make_shared<const Heightmap>(*std::move(image));
        image_name_ = printable_path(file.filename());
        context_.say("Brush shape: " + image_name_);
        return true;
    };
    row_label("Shape");
    if (toggle_button("Disc", !own_.image)) own_.image.reset();
    ImGui::SameLine();
    if (toggle_button("Image...", own_.image != nullptr)) {
        context_.file_request = {.title = "Which image for the brush?",
                                 .lists = editor::is_heightmap_file,
                                 .actions = {{"Choose", take}}};
    }
    if (!own_.image) return;
    note(image_name_);
    slider("Turn", own_.image_turn, -180, 180, "%.0f degrees");
}

std::string SculptTool::hint() const {
    constexpr std::array hints = {
        "Hold to raise. Shift lowers.",
        "Hold to lower. Shift raises.",
        "Hold to smooth. Shift roughens.",
        "Drag to level to the height where you press. Shift keeps the slope there.",
        "Hold to roughen. Shift smooths.",
        "Drag from one end of the ramp to the other.",
        "Hold to add rock. Shift removes it.",
        "Hold on a slope to cut gullies. Shift slumps.",
        "Hold to bring steep ground down. Shift erodes.",
        "Hold on a slope to make steps. Shift smooths."};
    if (brush() == Brush::flatten && has_height_)
        return "Drag to level to the height. Shift-click takes it from the ground.";
    return std::string(hints[settings_.brush]) + " B: next brush. [ ]: size.";
}

}  // namespace karst::sandbox::edit
