#include "sandbox/edit/spline_tool.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>

#include "editor/splines.hpp"
#include "sandbox/edit/pickers.hpp"
#include "sandbox/edit/widgets.hpp"

namespace karst::sandbox::edit {
namespace {

// In the order of SplineKind.
constexpr std::array<const char*, 3> spline_kind_labels = {"Road", "River", "Tunnel"};
constexpr std::array<const char*, 3> spline_kind_names = {"road", "river", "tunnel"};
constexpr double narrowest_spline = 0.5, widest_spline = 100;

double rounded_to_cm(double metres) { return std::round(metres * 100) / 100 + 0.0; }

/// The height of a point of the line.
double height_of_point(std::span<const SplineStation> stations, std::size_t point) {
    const auto found = std::ranges::find(stations, point, &SplineStation::point);
    return found != stations.end() ? found->position.y : 0;
}

}  // namespace

SplineTool::Line SplineTool::line_of(const std::string& volume, const Spline& spline) {
    Line line{volume, spline.name};
    const std::optional<Volume> terrain = context_.world().volume(volume);
    if (!terrain) return line;
    line.frame = terrain->transform();
    if (auto stations = terrain->trace(spline)) line.stations = *std::move(stations);
    return line;
}

void SplineTool::follow_level() {
    if (drag_ || std::exchange(revision_, context_.revision()) == context_.revision()) return;
    hovered_.reset();
    lines_.clear();
    for (const SceneItem& thing : context_.things()) {
        if (!thing.is_volume()) continue;
        for (const Spline& spline : editor::splines_of(context_.text(), thing.name))
            lines_.push_back(line_of(thing.name, spline));
    }
    const Spline* const now = editor::find_spline(context_.text(), volume_, spline_.name);
    if (now == nullptr) {
        deselect();
        return;
    }
    spline_ = *now;
    selected_ = line_of(volume_, spline_);
    if (spline_.points.empty()) point_.reset();
    if (point_) point_ = std::min(*point_, spline_.points.size() - 1);
}

void SplineTool::deselect() {
    spline_.name.clear();
    spline_.points.clear();
    point_.reset();
    selected_ = {};
}

bool SplineTool::is_selected(const Line& line) const {
    return line.volume == volume_ && line.name == spline_.name;
}

std::optional<SplineTool::Target> SplineTool::target_at(const Pointer& pointer) const {
    constexpr double point_reach = 10, line_reach = 6;
    std::optional<Target> found;
    double best = 0;
    const auto consider = [&](const Target& target, double distance, double reach) {
        const double rank = distance + (target.is_point ? 0 : point_reach);
        if (distance > reach || (found && rank >= best)) return;
        found = target;
        best = rank;
    };
    for (std::size_t n = 0; n < lines_.size(); ++n) {
        const Line& line = lines_[n];
        for (std::size_t i = 0; i < line.stations.size(); ++i) {
            const WorldPos at = line.at(i);
            if (line.is_point(i))
                consider({n, i, true}, pointer.lens.distance(pointer.at, at, at), point_reach);
            if (i + 1 < line.stations.size())
                consider({n, i}, pointer.lens.distance(pointer.at, at, line.at(i + 1)), line_reach);
        }
    }
    return found;
}

void SplineTool::hover(const Pointer* pointer) {
    follow_level();
    hovered_.reset();
    ground_.reset();
    if (pointer == nullptr || drag_) return;
    hovered_ = target_at(*pointer);
    if (hovered_) return;
    if (const std::optional<Hit> hit = pointer->hit(context_.world())) ground_ = hit->point;
}

void SplineTool::press(const Pointer& pointer) {
    follow_level();
    const std::optional<Target> target = target_at(pointer);
    target ? grab(*target, pointer) : add_point(pointer);
}

void SplineTool::grab(const Target& target, const Pointer& pointer) {
    const Line& line = lines_[target.line];
    const bool was_selected = is_selected(line);
    volume_ = line.volume;
    spline_ = *editor::find_spline(context_.text(), volume_, line.name);
    selected_ = line;
    point_.reset();
    context_.say("Selected " + spline_.name);
    const SplineStation& station = line.stations[target.station];
    if (target.is_point) {
        point_ = station.point;
        begin_drag("Move a point of " + spline_.name, pointer, pointer.inverts);
    }
    if (target.is_point || !was_selected) return;

    // The new point lies on the line, so that the ground stays nearly as it is.
    const WorldPos from = line.at(target.station), to = line.at(target.station + 1);
    const double before = pointer.lens.distance(pointer.at, from, from);
    const double after = pointer.lens.distance(pointer.at, to, to);
    const WorldPos place = from + (to - from) * (before / (before + after + 1e-9));
    Result<SplinePoint> point = editor::point_on_ground(*context_.world().volume(volume_), place);
    if (!point) return;
    if (spline_.kind == SplineKind::tunnel) point->offset = 0;
    if (station.width != spline_.width) point->width = rounded_to_cm(station.width);
    point_ = station.point + 1;
    spline_.points.insert(spline_.points.begin() + static_cast<std::ptrdiff_t>(*point_), *point);
    begin_drag("Insert a point in " + spline_.name, pointer, pointer.inverts);
}

void SplineTool::add_point(const Pointer& pointer) {
    const bool extends = point_ && (*point_ == 0 || *point_ + 1 == spline_.points.size());
    World& world = context_.world();
    const auto hit = pointer.hit(world, extends ? world.volume(volume_)->id() : VolumeId{});
    if (!hit) return;
    const Volume terrain = *world.volume(hit->volume);
    const Result<SplinePoint> point = editor::point_on_ground(terrain, hit->point);
    if (!point) {
        context_.complain(point.error());
        return;
    }
    if (!extends) {
        deselect();
        volume_ = terrain.def().name;
        spline_.name = editor::free_spline_name(context_.text(), volume_,
                                                spline_kind_names[static_cast<int>(spline_.kind)]);
    }
    point_ = point_ == 0U && spline_.points.size() > 1 ? 0 : spline_.points.size();
    spline_.points.insert(spline_.points.begin() + static_cast<std::ptrdiff_t>(*point_), *point);
    begin_drag(extends ? fmt::format("Add point {} to {}", spline_.points.size(), spline_.name)
                       : "Begin " + spline_.name,
               pointer, false);
}

void SplineTool::begin_drag(std::string label, const Pointer& pointer, bool is_upward) {
    selected_ = line_of(volume_, spline_);
    const SplinePoint& point = spline_.points[*point_];
    const Vec3 start{point.x, height_of_point(selected_.stations, *point_), point.z};
    drag_ = {std::move(label), pointer.at, selected_.frame.to_world(start), is_upward};
}

std::optional<SplinePoint> SplineTool::dragged_point(const Pointer& pointer) {
    const Transform& frame = selected_.frame;
    const Vec3 up = frame.rotation * Vec3{.y = 1};
    SplinePoint point = spline_.points[*point_];
    const bool is_buried =
        spline_.kind == SplineKind::tunnel && *point_ > 0 && *point_ + 1 < spline_.points.size();
    if (drag_->is_upward) {
        const Vec3 forward = pointer.lens.forward();
        const auto at = meet(pointer.ray(), drag_->start, forward - up * dot(forward, up));
        if (!at) return {};
        const double height = frame.to_local(*at).y;
        if (point.y || is_buried) {
            point.y = rounded_to_cm(height);
            return point;
        }
        const auto raised = editor::point_on_ground(*context_.world().volume(volume_),
                                                    frame.to_world({point.x, height, point.z}));
        point.offset = raised ? raised->offset : 0;
        return point;
    }
    const Volume terrain = *context_.world().volume(volume_);
    std::optional<WorldPos> place = meet(pointer.ray(), drag_->start, up);
    const auto hit =
        point.y || is_buried ? std::nullopt : pointer.hit(context_.world(), terrain.id());
    if (hit) place = hit->point;
    const auto found = place ? editor::point_on_ground(terrain, *place) : Error{};
    if (!found) return {};
    point.x = found->x;
    point.z = found->z;
    // Its own old bed is no ground to stand on, or a river would sink with each drag.
    const auto old = std::ranges::find_if(lines_, [&](const Line& it) { return is_selected(it); });
    if (hit && (old == lines_.end() || !editor::is_over_bed(old->stations, {point.x, 0, point.z})))
        point.offset = found->offset;
    return point;
}

void SplineTool::drag(const Pointer& pointer, double /*seconds*/) {
    if (!drag_) return;
    drag_->has_begun = drag_->has_begun ||
                       std::hypot(pointer.at.x - drag_->from.x, pointer.at.y - drag_->from.y) > 3;
    const std::optional<SplinePoint> point =
        drag_->has_begun ? dragged_point(pointer) : std::nullopt;
    if (point && std::exchange(spline_.points[*point_], *point) != *point)
        selected_ = line_of(volume_, spline_);
}

void SplineTool::release() {
    if (const std::optional<Drag> drag = std::exchange(drag_, {})) commit(drag->label);
}

void SplineTool::commit(const std::string& label) {
    const Spline* const old = editor::find_spline(context_.text(), volume_, spline_.name);
    if (spline_.name.empty() || (old != nullptr && *old == spline_)) return;
    context_.finish_work();
    context_.conclude(editor::put_spline(context_.level(), label, volume_, spline_), label);
    follow_level();
}

bool SplineTool::remove() {
    follow_level();
    if (spline_.name.empty()) return true;
    if (point_ && spline_.points.size() > 1) {
        spline_.points.erase(spline_.points.begin() + static_cast<std::ptrdiff_t>(*point_));
        commit("Remove a point of " + spline_.name);
        return true;
    }
    context_.finish_work();
    context_.conclude(editor::remove_spline(context_.level(), volume_, spline_.name),
                      "Remove " + spline_.name);
    follow_level();
    return true;
}

void SplineTool::set_kind(int kind) {
    spline_.kind = static_cast<SplineKind>(kind);
    const std::string label = fmt::format("Kind: {}", spline_kind_labels[kind]);
    context_.say(label);
    commit(label);
}

std::vector<std::string> SplineTool::materials() const {
    const auto& things = context_.things();
    auto terrain = std::ranges::find(things, volume_, &SceneItem::name);
    if (terrain == things.end()) terrain = std::ranges::find(things, "terrain", &SceneItem::type);
    std::vector<std::string> names =
        terrain != things.end() ? names_of(terrain->def.materials) : std::vector<std::string>();
    names.insert(names.begin(), "(the ground's)");
    return names;
}

void SplineTool::set_material(const std::string& material) {
    spline_.material = material == materials()[0] ? std::string() : material;
    context_.say("Material: " + material);
    commit("Material: " + material);
}

bool SplineTool::take_key(const SDL_Keysym& pressed) {
    if ((pressed.mod & KMOD_CTRL) != 0) return false;
    const SDL_Keycode key = pressed.sym;
    follow_level();
    if (key == '\x1b' || key == '\r') {
        if (spline_.name.empty()) return false;
        context_.say("Finished " + spline_.name);
        deselect();
    } else if (key == 'b') {
        set_kind((static_cast<int>(spline_.kind) + 1) % static_cast<int>(spline_kind_names.size()));
    } else if (key == 'm') {
        const std::vector<std::string> all = materials();
        const auto now = std::ranges::find(all, spline_.material);
        set_material(all[(now == all.end() ? 1 : now - all.begin() + 1) % all.size()]);
    } else if (key == '[' || key == ']') {
        spline_.width = rounded_to_cm(
            std::clamp(spline_.width * (key == '[' ? 0.8 : 1.25), narrowest_spline, widest_spline));
        const std::string label = fmt::format("Width: {} m", spline_.width);
        context_.say(label);
        commit(label);
    } else {
        return false;
    }
    return true;
}

void SplineTool::draw(const ViewportOverlay& lens, const Line& line, ImU32 colour) const {
    for (std::size_t i = 1; i < line.stations.size(); ++i)
        lens.line(line.at(i - 1), line.at(i), colour, 2);
    for (std::size_t i = 0; i < line.stations.size(); ++i) {
        const bool is_chosen = &line == &selected_ && line.stations[i].point == point_;
        if (line.is_point(i))
            lens.dot_at(line.at(i), is_chosen ? 7 : 4.5F, is_chosen ? adding_colour : colour);
    }
}

void SplineTool::show(const ViewportOverlay& lens, DebugDraw& /*sketch*/) const {
    for (const Line& line : lines_) {
        if (!is_selected(line)) draw(lens, line, IM_COL32(255, 255, 255, 200));
    }
    const auto& stations = selected_.stations;
    const auto edge = [&](std::size_t i, double side) {
        const Vec3 along = stations[std::min(i + 1, stations.size() - 1)].position -
                           stations[i > 0 ? i - 1 : 0].position;
        return selected_.frame.to_world(stations[i].position + normalized({along.z, 0, -along.x}) *
                                                                   (side * stations[i].width / 2));
    };
    for (std::size_t i = 1; i < stations.size(); ++i) {
        for (const double side : {-1.0, 1.0})
            lens.line(edge(i - 1, side), edge(i, side), selection_colour, 1);
    }
    draw(lens, selected_, selection_colour);
    if (hovered_ && hovered_->is_point)
        lens.dot_at(lines_[hovered_->line].at(hovered_->station), 7, IM_COL32_WHITE);
    if (!ground_) return;
    lens.dot_at(*ground_, 3, adding_colour);
    if (point_ && !stations.empty() && (*point_ == 0 || *point_ + 1 == spline_.points.size()))
        lens.line(selected_.at(*point_ == 0 ? 0 : stations.size() - 1), *ground_, adding_colour, 1);
}

void SplineTool::number(const char* label, double& value, double least, double most,
                        const char* format) {
    if (slider(label, value, least, most, format)) value = rounded_to_cm(value);
    if (ImGui::IsItemDeactivatedAfterEdit()) commit(fmt::format("{}: {}", label, value));
}

void SplineTool::options() {
    int kind = static_cast<int>(spline_.kind);
    choice_grid(spline_kind_labels, kind, 3);
    if (kind != static_cast<int>(spline_.kind)) set_kind(kind);
    number("Width", spline_.width, narrowest_spline, widest_spline, "%.1f m");
    number("Bank slope", spline_.bank_slope, 5, 75, "%.0f°");
    number("Bank width", spline_.bank_width, 0, 100, "%.0f m");
    if (spline_.kind == SplineKind::tunnel) number("Height", spline_.height, 1, 50, "%.1f m");
    if (spline_.kind == SplineKind::river) {
        number("Depth", spline_.depth, 0.25, 50, "%.1f m");
        number("Flow", spline_.flow, 0, 20, "%.1f m³/s");
    }
    row_label("Material");
    const std::vector<std::string> all = materials();
    if (const std::string* picked = material_combo(
            context_, "##material", spline_.material.empty() ? all[0] : spline_.material, all))
        set_material(*picked);
    if (spline_.name.empty()) return;
    note(fmt::format("{} of {}", spline_.name, volume_));
    if (point_) point_options();
    if (wide_button("Finish (Enter)")) deselect();
    if (!wide_button("Remove the spline")) return;
    point_.reset();
    remove();
}

void SplineTool::point_options() {
    SplinePoint& point = spline_.points[*point_];
    if (bool follows = !point.y; ImGui::Checkbox("Point follows the ground", &follows)) {
        point.y = rounded_to_cm(height_of_point(selected_.stations, *point_));
        point.offset = 0;
        if (follows) point.y.reset();
        commit(follows ? "Make a point follow the ground" : "Give a point its own height");
        return;
    }
    double width = point.width.value_or(spline_.width);
    if (slider("Its width", width, narrowest_spline, widest_spline, "%.1f m"))
        point.width = rounded_to_cm(width);
    if (ImGui::IsItemDeactivatedAfterEdit()) commit("Set the width of a point");
}

std::string SplineTool::hint() const {
    return spline_.name.empty()
               ? "Click a terrain to begin, or click a spline to select it. B: kind. M: material. "
                 "[ ]: width."
               : "Click the ground to go on from an end, and the line to insert. Drag a point; "
                 "Shift drags it up. Delete removes it. Enter finishes.";
}

}  // namespace karst::sandbox::edit
