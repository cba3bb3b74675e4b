#include "sandbox/edit/gizmo.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>

#include "sandbox/edit/widgets.hpp"

namespace karst::sandbox::edit {
namespace {

constexpr std::array<Vec3, 3> gizmo_axes = {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}};
constexpr std::array<ImU32, 3> axis_colours = {
    IM_COL32(240, 80, 80, 255), IM_COL32(130, 220, 80, 255), IM_COL32(80, 145, 255, 255)};
constexpr double handle_points = 80, grab_points = 9;

/// A line through these is the handle.
std::vector<WorldPos> handle_path(Gizmo::Mode mode, int axis, const Transform& frame,
                                  const ViewportOverlay& lens) {
    constexpr int sides = 48;
    const WorldPos centre = frame.position;
    const double size = handle_points * lens.metres_per_point(centre);
    if (mode != Gizmo::Mode::turn) return {centre, frame.to_world(gizmo_axes[axis] * size)};
    std::vector<WorldPos> path(sides + 1);
    for (int i = 0; i <= sides; ++i)
        path[i] = on_circle({centre, standing_on(gizmo_axes[axis])}, size, i, sides);
    return path;
}

std::vector<SceneItem> movable_selection(const EditorContext& context) {
    std::vector<SceneItem> things = context.unlocked_selection();
    std::erase_if(things, [](const SceneItem& thing) { return !thing.moves(); });
    return things;
}

}  // namespace

std::optional<Transform> Gizmo::handles() const {
    const SceneItem* last = nullptr;
    Vec3 sum;
    int count = 0;
    for (const SceneItem& thing : context_.selection()) {
        if (thing.is_locked || !thing.moves()) continue;
        last = &thing;
        sum = sum + (thing.transform.position - WorldPos{});
        ++count;
    }
    if (count > 1) return Transform{WorldPos{} + sum / count};
    if (last == nullptr || (mode_ == Mode::turn && !last->turns())) return {};
    if (mode_ != Mode::scale) return Transform{last->transform.position};
    return has_size(*last) ? std::optional(last->transform) : std::nullopt;
}

void Gizmo::hover(const Pointer* pointer) {
    if (grip_) return;
    handle_ = -1;
    const std::optional<Transform> frame = handles();
    if (pointer == nullptr || !frame) return;
    double nearest = grab_points;
    for (int axis = 0; axis < 3; ++axis) {
        const std::vector<WorldPos> path = handle_path(mode_, axis, *frame, pointer->lens);
        for (std::size_t i = 1; i < path.size(); ++i) {
            const double distance = pointer->lens.distance(pointer->at, path[i - 1], path[i]);
            if (distance >= nearest) continue;
            nearest = distance;
            handle_ = axis;
        }
    }
    if (mode_ != Mode::turn &&
        pointer->lens.distance(pointer->at, frame->position, frame->position) < grab_points)
        handle_ = middle;
}

void Gizmo::press(const Pointer& pointer) {
    hover(&pointer);
    // It is a click after all if no handle is dragged.
    selector_.press(pointer);
    if (handle_ < 0 || pointer.adds || pointer.inverts) return;
    Grip& grip = grip_.emplace(
        Grip{.things = movable_selection(context_), .frame = *handles(), .pressed_at = pointer.at});
    for (const SceneItem& thing : grip.things) grip.now.push_back(thing.transform);
    if (handle_ != middle) grip.start = measure(pointer, grip.frame);
    if (mode_ == Mode::scale) {
        grip.scaling = editor::Scaling::of(context_.level(), grip.things);
    } else if (handle_ == middle && std::ranges::none_of(grip.things, &SceneItem::is_ground)) {
        grip.landing.emplace(context_.level(), grip.things);
    }
}

std::optional<double> Gizmo::measure(const Pointer& pointer, const Transform& frame) const {
    const WorldPos centre = frame.position;
    const Vec3 axis = frame.rotation * gizmo_axes[handle_];
    const Vec3 sight = centre - pointer.lens.eye();
    if (mode_ != Mode::turn) {
        const auto at = meet(pointer.ray(), centre, sight - axis * dot(sight, axis));
        return at ? std::optional(dot(*at - centre, axis)) : std::nullopt;
    }
    // On the screen, so that a ring that is seen edge on turns as well as any.
    const auto hub = pointer.lens.project(centre);
    if (!hub) return {};
    const double degrees =
        std::atan2(pointer.at.y - hub->y, pointer.at.x - hub->x) * 180.0 / std::numbers::pi;
    return dot(sight, axis) > 0 ? degrees : -degrees;
}

void Gizmo::slide(const Pointer& pointer, Grip& grip) {
    const WorldPos from = grip.frame.position;
    Pointer past = pointer;
    past.shown.emplace();
    for (const SceneItem& thing : context_.things()) {
        if (thing.is_volume() && !thing.is_hidden &&
            std::ranges::count(grip.things, thing.place, &SceneItem::place) == 0)
            past.shown->push_back(thing.volume);
    }
    const std::optional<Hit> hit = grip.landing ? past.hit(context_.world()) : std::nullopt;
    const std::optional<WorldPos> to = hit ? hit->point : meet(pointer.ray(), from, {0, 1, 0});
    if (!to) return;
    grip.offset = {context_.snap.length(to->x) - from.x, hit ? to->y - grip.landing->bottom() : 0,
                   context_.snap.length(to->z) - from.z};
    if (grip.landing) grip.offset.y += grip.landing->rise(grip.offset).value_or(0);
    const WorldPos at = from + grip.offset;
    grip.readout = fmt::format("{:.1f}, {:.1f}, {:.1f}", at.x, at.y, at.z);
}

/// A handle that is pulled out by its own length doubles the size.
void Gizmo::scale(const Pointer& pointer, Grip& grip, double metres) const {
    const double points = handle_ == middle
                              ? pointer.at.x - grip.pressed_at.x + grip.pressed_at.y - pointer.at.y
                              : metres / pointer.lens.metres_per_point(grip.frame.position);
    const double steps = context_.snap.is_on ? 10 : 100;
    const double factor =
        std::clamp(std::round(std::exp2(points / handle_points) * steps) / steps, 0.1, 10.0);
    const bool is_even = handle_ == middle || std::ranges::any_of(grip.things, [](const auto& it) {
                             return it.is_lake() || std::holds_alternative<MeshSolid>(it.def.base);
                         });
    grip.scaling.factors = {is_even || handle_ == 0 ? factor : 1,
                            is_even || handle_ == 1 ? factor : 1,
                            is_even || handle_ == 2 ? factor : 1};
    grip.readout = fmt::format("× {:.2f}", factor);
    for (std::size_t i = 0; i < grip.things.size(); ++i)
        grip.now[i].position = grip.scaling.position_of(grip.things[i]);
}

void Gizmo::drag(const Pointer& pointer, double /*seconds*/) {
    if (!grip_) {
        selector_.drag(pointer);
        return;
    }
    Grip& grip = *grip_;
    if (grip.readout.empty() &&
        std::hypot(pointer.at.x - grip.pressed_at.x, pointer.at.y - grip.pressed_at.y) < 3)
        return;
    const std::optional<double> now = grip.start ? measure(pointer, grip.frame) : std::nullopt;
    if (handle_ != middle && !now) return;
    const double amount = now ? *now - *grip.start : 0;
    Rotation turn;
    if (mode_ == Mode::scale) {
        scale(pointer, grip, amount);
        return;
    }
    if (handle_ == middle) {
        slide(pointer, grip);
    } else if (mode_ == Mode::move) {
        grip.offset = gizmo_axes[handle_] * context_.snap.length(amount);
        grip.readout = fmt::format("{:+.2f} m", context_.snap.length(amount));
    } else {
        const double degrees = context_.snap.angle(std::remainder(amount, 360));
        if (degrees != 0) turn = Rotation::about(gizmo_axes[handle_], degrees);
        grip.readout = fmt::format("{:+.0f}°", degrees);
    }
    for (std::size_t i = 0; i < grip.things.size(); ++i) {
        const SceneItem& thing = grip.things[i];
        const Vec3 arm = thing.transform.position - grip.frame.position;
        grip.now[i] = {thing.transform.position + grip.offset + (turn * arm - arm),
                       turn * thing.transform.rotation};
        if (!thing.is_volume()) continue;
        if (auto moved = context_.world().move_volume(thing.volume, grip.now[i]); !moved)
            context_.complain(moved.error());
    }
}

void Gizmo::release() {
    const std::optional<Grip> grip = std::move(grip_);
    grip_.reset();
    if (!grip || grip->readout.empty()) {
        selector_.release();
        return;
    }
    selector_.cancel();
    context_.step([&](Level& level) {
        if (mode_ != Mode::scale)
            return place_things(level, mode_ == Mode::move ? "Move" : "Rotate", grip->things,
                                grip->now);
        const bool is_scaled = grip->scaling.factors != Vec3{1, 1, 1};
        return is_scaled ? scale_things(level, grip->things, grip->scaling) : Result<>{};
    });
}

void Gizmo::show(const ViewportOverlay& lens, DebugDraw& /*sketch*/) const {
    selector_.show();
    std::optional<Transform> frame = handles();
    if (!frame) return;
    if (grip_) frame->position = frame->position + grip_->offset;
    for (std::size_t i = 0; grip_ && i < grip_->things.size(); ++i) {
        const SceneItem& thing = grip_->things[i];
        const Vec3 by = grip_->scaling.factors_of(thing) / 2;
        const Vec3 half{thing.def.size.x * by.x, thing.def.size.y * by.y, thing.def.size.z * by.z};
        if (thing.is_volume()) {
            lens.box(grip_->now[i], -half, half, IM_COL32_WHITE);
        } else {
            lens.dot_at(grip_->now[i].position, 4, IM_COL32_WHITE);
        }
    }
    const auto knob = [&](WorldPos at, ImU32 colour) {
        if (mode_ == Mode::move) lens.dot_at(at, 6, colour);
        if (mode_ == Mode::scale) lens.square_at(at, 6, colour);
    };
    for (int axis = 0; axis < 3; ++axis) {
        const ImU32 colour = axis == handle_ ? IM_COL32_WHITE : axis_colours[axis];
        const std::vector<WorldPos> path = handle_path(mode_, axis, *frame, lens);
        for (std::size_t i = 1; i < path.size(); ++i) lens.line(path[i - 1], path[i], colour, 3);
        knob(path.back(), colour);
    }
    knob(frame->position, handle_ == middle ? IM_COL32_WHITE : selection_colour);
    if (grip_ && !grip_->readout.empty())
        lens.label(frame->position, grip_->readout, IM_COL32_WHITE);
}

void Gizmo::options() {
    ImGui::Checkbox("Snap (G)", &context_.snap.is_on);
    slider("Step", context_.snap.step, 0.05, 32, "%.2f m");
    slider("Angle", context_.snap.degrees, 1, 90, "%.0f°");
}

std::string Gizmo::hint() const {
    constexpr std::array hints = {"Drag an axis, or the middle to slide over the ground.",
                                  "Drag a ring to turn.",
                                  "Drag an axis to stretch, or the middle to scale."};
    return std::string("Click to select. ") + hints[static_cast<int>(mode_)];
}

}  // namespace karst::sandbox::edit
