#include "sandbox/edit/stamp_tool.hpp"

#include <algorithm>
#include <cmath>

#include "sandbox/edit/pickers.hpp"
#include "sandbox/edit/widgets.hpp"

namespace karst::sandbox::edit {
namespace {

/// What Paint uses until the user chooses. Most ground is of a palette's first material.
std::string first_paint(const std::vector<std::string>& names, const std::string& found = {}) {
    if (names.empty()) return found;
    return names.size() > 1 && names[1] != found ? names[1] : names[0];
}

}  // namespace

StampTool::Work StampTool::work(bool inverts) const {
    if (!inverts || work_ == Work::paint) return work_;
    return work_ == Work::dig ? Work::build : Work::dig;
}

void StampTool::hover(const Pointer* pointer) {
    preview_ = {};
    if (pointer == nullptr || !settings_.shows_preview) return;
    const auto at = pointer->hit(context_.world());
    if (!at) return;
    const bool removes =
        work_ == Work::paint ? pointer->inverts : work(pointer->inverts) == Work::dig;
    colour_ = removes ? removing_colour : adding_colour;
    preview_.lay_rings(context_.world(), *at, settings_.radius,
                       work_ == Work::paint ? settings_.falloff : 0);
    preview_.add_stamp(settings_, *at);
}

void StampTool::press(const Pointer& pointer) {
    constexpr std::array labels = {"Dig", "Build", "Paint"};
    const auto at = pointer.hit(context_.world());
    const auto volume = at ? context_.world().volume(at->volume) : std::nullopt;
    if (!at || !volume) return;
    if (static_cast<Form>(settings_.form) == Form::mesh && !settings_.mesh) {
        context_.complain(
            {ErrorCode::not_found,
             "There is no mesh to stamp. Drop one on the window, or use File > Import."});
        return;
    }
    material_ =
        settings_.material.empty() ? volume->material(at->material).name : settings_.material;
    if (work_ == Work::paint && settings_.material.empty())
        material_ = first_paint(names_of(volume->materials()), material_);
    context_.say(labels[static_cast<int>(work(pointer.inverts))]);
    context_.level().begin_stroke(context_.message());
    trail_ = {*at};
    stamped_at_ = pointer.at;
    stamp(trail_, pointer.inverts);
}

void StampTool::drag(const Pointer& pointer, double /*seconds*/) {
    constexpr int most_between = 48;
    if (trail_.empty() ||
        std::hypot(pointer.at.x - stamped_at_.x, pointer.at.y - stamped_at_.y) < 3)
        return;
    const auto at = pointer.hit(context_.world(), trail_[0].volume);
    if (!at) return;
    const Hit last = trail_.back();
    const double spacing = settings_.radius / 3;
    const double way = length(at->point - last.point);
    if (way < spacing) return;
    if (work_ != Work::paint) {
        // On the stroke's own work, it would creep toward the eye or away from it.
        const double corner = static_cast<Form>(settings_.form) == Form::sphere ? 1.15 : 1.75;
        const double own = settings_.radius *
                           (std::max(1.0, settings_.height) * corner + std::abs(settings_.sink));
        if (std::ranges::any_of(
                trail_, [&](const Hit& done) { return length(at->point - done.point) < own; }))
            return;
    }
    // A longer leap is over a ridge, to other ground. Meshes stand apart.
    const bool joins =
        way < spacing * most_between && static_cast<Form>(settings_.form) != Form::mesh;
    const int count = joins ? static_cast<int>(way / spacing) : 1;
    trail_.resize(trail_.size() + count, *at);
    const std::span added = std::span(trail_).last(count);
    for (int i = 0; i < count; ++i)
        added[i].point = last.point + (at->point - last.point) * ((i + 1.0) / count);
    stamped_at_ = pointer.at;
    stamp(added, pointer.inverts);
}

void StampTool::stamp(std::span<const Hit> places, bool inverts) {
    for (const Hit& at : places) {
        if (work(inverts) == Work::dig)
            context_.post(Dig{{stamp_shape(settings_, at)}, 255}, at.volume);
        if (work(inverts) == Work::build)
            context_.post(Build{{stamp_shape(settings_, at)}, material_}, at.volume);
        if (work_ != Work::paint) continue;
        // Coats that shrink and grow heavier make the soft edge.
        const int coats = settings_.falloff > 0 ? 3 : 1;
        const bool by_slope = paints_by_slope_ && !inverts;
        for (int coat = 0; coat < coats; ++coat) {
            const double share = (coat + 1.0) / coats;
            const int weight =
                std::max(1, static_cast<int>(255 * settings_.opacity * share * share));
            context_.post(Paint{{stamp_shape(settings_, at, 1 - settings_.falloff * coat / 4)},
                                inverts || by_slope ? "" : material_,
                                weight,
                                by_slope},
                          at.volume);
        }
    }
}

void StampTool::release() {
    if (!std::exchange(trail_, {}).empty()) context_.end_stroke();
}

void StampTool::options() {
    choice_grid(form_names, settings_.form, 3);
    std::vector<std::string> names = material_names(context_);
    const std::string unchosen = work_ == Work::paint ? first_paint(names) : "(as found)";
    if (work_ != Work::paint) names.insert(names.begin(), unchosen);
    row_label("Material");
    if (const std::string* picked =
            material_combo(context_, "##material",
                           settings_.material.empty() ? unchosen : settings_.material, names))
        settings_.material = work_ != Work::paint && picked == names.data() ? "" : *picked;
    slider("Radius", settings_.radius, BrushSettings::least_radius, BrushSettings::most_radius,
           "%.2f m");
    if (work_ == Work::paint) {
        slider("Strength", settings_.opacity, 0, 1, "%.2f");
        slider("Falloff", settings_.falloff, 0, 1, "%.2f");
        ImGui::Checkbox("By slope and height", &paints_by_slope_);
    }
    slider("Height", settings_.height, 0.1, 8, "x %.2f");
    slider("Sink", settings_.sink, -1, 1, "%.2f radii");
    slider("Turn", settings_.turn, -180, 180, "%.0f°");
    ImGui::Checkbox("Lean with the slope", &settings_.follows_slope);
    ImGui::Checkbox("Preview (P)", &settings_.shows_preview);
}

std::string StampTool::hint() const {
    constexpr std::array hints = {"Click or drag to dig. Shift builds.",
                                  "Click or drag to build. Shift digs.",
                                  "Click or drag to paint. Shift takes paint off."};
    return std::string(hints[static_cast<int>(work_)]) +
           " B: next shape. M: next material. [ ]: size.";
}

}  // namespace karst::sandbox::edit
