#include "sandbox/edit/gizmo.hpp"

#include <fmt/format.h>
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
std::vector<WorldPos> handle_path(Gizmo::Mode mode, int axis, WorldPos centre,
                                  const ViewportOverlay& lens) {
    constexpr int sides = 48;
    const double size = handle_points * lens.metres_per_point(centre);
    if (mode == Gizmo::Mode::move) return {centre, centre + gizmo_axes[axis] * size};
    std::vector<WorldPos> path(sides + 1);
    for (int i = 0; i <= sides; ++i)
        path[i] = on_circle({centre, standing_on(gizmo_axes[axis])}, size, i, sides);
    return path;
}

}  // namespace

const SceneItem* Gizmo::handled() const {
    const SceneItem* thing = context_.selected();
    return thing != nullptr && (mode_ == Mode::move ? thing->moves() : thing->turns()) ? thing
                                                                                       : nullptr;
}

void Gizmo::hover(const Pointer* pointer) {
    if (grip_) return;
    handle_ = -1;
    if (pointer == nullptr || handled() == nullptr) return;
    const WorldPos centre = handled()->transform.position;
    double nearest = grab_points;
    for (int axis = 0; axis < 3; ++axis) {
        const std::vector<WorldPos> path = handle_path(mode_, axis, centre, pointer->lens);
        for (std::size_t i = 1; i < path.size(); ++i) {
            const double distance = pointer->lens.distance(pointer->at, path[i - 1], path[i]);
            if (distance >= nearest) continue;
            nearest = distance;
            handle_ = axis;
        }
    }
    if (mode_ == Mode::move && pointer->lens.distance(pointer->at, centre, centre) < grab_points)
        handle_ = middle;
}

void Gizmo::press(const Pointer& pointer) {
    hover(&pointer);
    if (handle_ < 0) {
        context_.select(pick(context_, pointer));
        return;
    }
    const SceneItem& thing = *handled();
    grip_ = {thing, thing.transform, pointer.at,
             handle_ == middle ? std::nullopt : measure(pointer, thing.transform.position)};
}

std::optional<double> Gizmo::measure(const Pointer& pointer, WorldPos centre) const {
    const Vec3 axis = gizmo_axes[handle_];
    const Vec3 sight = centre - pointer.lens.eye();
    if (mode_ == Mode::move) {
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
    const WorldPos from = grip.thing.transform.position;
    QueryFilter others;
    for (const SceneItem& thing : context_.things()) {
        if (thing.is_volume() && thing.volume != grip.thing.volume)
            others.volumes.push_back(thing.volume);
    }
    std::optional<WorldPos> to = meet(pointer.ray(), from, {0, 1, 0});
    if (!others.volumes.empty() && grip.thing.type != "terrain" && grip.thing.type != "patch") {
        const double lift = grip.thing.is_volume() ? grip.thing.def.size.y / 2 : 0.5;
        if (const auto hit = context_.world().ray(pointer.ray(), others); hit && *hit)
            to = (*hit)->point + Vec3{.y = lift};
    }
    if (to) grip.now.position = {context_.snap.length(to->x), to->y, context_.snap.length(to->z)};
}

void Gizmo::drag(const Pointer& pointer, double /*seconds*/) {
    if (!grip_) return;
    Grip& grip = *grip_;
    const Transform& was = grip.thing.transform;
    if (grip.readout.empty() &&
        std::hypot(pointer.at.x - grip.pressed_at.x, pointer.at.y - grip.pressed_at.y) < 3)
        return;
    if (handle_ == middle) {
        slide(pointer, grip);
        grip.readout = fmt::format("{:.1f}, {:.1f}, {:.1f}", grip.now.position.x,
                                   grip.now.position.y, grip.now.position.z);
    } else if (const auto now = measure(pointer, was.position); now && grip.start) {
        if (mode_ == Mode::move) {
            const double metres = context_.snap.length(*now - *grip.start);
            grip.now.position = was.position + gizmo_axes[handle_] * metres;
            grip.readout = fmt::format("{:+.2f} m", metres);
        } else {
            const double degrees = context_.snap.angle(std::remainder(*now - *grip.start, 360));
            grip.now.rotation = degrees == 0
                                    ? was.rotation
                                    : Rotation::about(gizmo_axes[handle_], degrees) * was.rotation;
            grip.readout = fmt::format("{:+.0f}°", degrees);
        }
    }
    if (!grip.thing.is_volume()) return;
    if (auto moved = context_.world().move_volume(grip.thing.volume, grip.now); !moved)
        context_.complain(moved.error());
}

void Gizmo::release() {
    const std::optional<Grip> grip = grip_;
    grip_.reset();
    if (!grip) return;
    const Transform& was = grip->thing.transform;
    if (grip->now.position == was.position && grip->now.rotation == was.rotation) return;
    if (grip->thing.is_volume() &&
        !context_.conclude(context_.world().move_volume(grip->thing.volume, was), ""))
        return;
    context_.change((mode_ == Mode::move ? "Move " : "Rotate ") + grip->thing.name,
                    [&](Document& document) { return put(document, grip->thing, grip->now); });
}

void Gizmo::show(const ViewportOverlay& lens, DebugDraw& /*sketch*/) const {
    if (handled() == nullptr) return;
    const WorldPos centre = grip_ ? grip_->now.position : handled()->transform.position;
    if (grip_ && grip_->thing.is_volume())
        lens.box(grip_->now, grip_->thing.def.size / -2, grip_->thing.def.size / 2, IM_COL32_WHITE);
    for (int axis = 0; axis < 3; ++axis) {
        const ImU32 colour = axis == handle_ ? IM_COL32_WHITE : axis_colours[axis];
        const std::vector<WorldPos> path = handle_path(mode_, axis, centre, lens);
        for (std::size_t i = 1; i < path.size(); ++i) lens.line(path[i - 1], path[i], colour, 3);
        if (mode_ == Mode::move) lens.dot_at(path.back(), 6, colour);
    }
    if (mode_ == Mode::move)
        lens.dot_at(centre, 6, handle_ == middle ? IM_COL32_WHITE : selection_colour);
    if (grip_ && !grip_->readout.empty()) lens.label(centre, grip_->readout, IM_COL32_WHITE);
}

void Gizmo::options() {
    ImGui::Checkbox("Snap (G)", &context_.snap.is_on);
    slider("Step", context_.snap.step, 0.05, 32, "%.2f m");
    slider("Angle", context_.snap.degrees, 1, 90, "%.0f°");
}

std::string Gizmo::hint() const {
    return mode_ == Mode::move
               ? "Click to select. Drag an axis, or the middle to slide over the ground."
               : "Click to select. Drag a ring to turn.";
}

const SceneItem* pick(EditorContext& context, const Pointer& pointer) {
    for (const SceneItem& thing : context.things()) {
        const WorldPos at = thing.transform.position;
        if (!thing.is_volume() && pointer.lens.distance(pointer.at, at, at) < 1.5 * grab_points)
            return &thing;
    }
    const auto hit = pointer.hit(context.world());
    return hit ? context.find(hit->volume) : nullptr;
}

void show_things(const EditorContext& context, const ViewportOverlay& lens, bool outlines) {
    for (const SceneItem& thing : context.things()) {
        const bool is_selected = &thing == context.selected();
        if (!thing.is_volume()) {
            const ImU32 colour = is_selected ? selection_colour : IM_COL32(235, 240, 245, 255);
            lens.dot_at(thing.transform.position, 4, colour);
            if (outlines) lens.label(thing.transform.position, thing.name, colour);
        } else if (is_selected && outlines) {
            const auto* terrain = std::get_if<Terrain>(&thing.def.base);
            if (terrain != nullptr && terrain->tiling) {
                lens.box({}, thing.box.min - WorldPos{}, thing.box.max - WorldPos{},
                         selection_colour);
            } else {
                lens.box(thing.transform, thing.def.size / -2, thing.def.size / 2,
                         selection_colour);
            }
        }
    }
}

}  // namespace karst::sandbox::edit
