#include "sandbox/edit/viewport_overlay.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace karst::sandbox::edit {
namespace {

constexpr double nearest_drawn = 0.05;
constexpr ImU32 shade_colour = IM_COL32(0, 0, 0, 110);

}  // namespace

ViewportOverlay::ViewportOverlay(const Camera& camera)
    : size_(ImGui::GetIO().DisplaySize),
      view_(camera,
            {std::max(1, static_cast<int>(size_.x)), std::max(1, static_cast<int>(size_.y))},
            1000) {}

Ray ViewportOverlay::ray(ImVec2 point) const {
    const Vec3 way = view_.forward +
                     view_.right * (view_.half_width * (2.0 * point.x / size_.x - 1)) +
                     view_.up * (view_.half_height * (1 - 2.0 * point.y / size_.y));
    return {eye(), normalized(way), 1e5};
}

std::optional<ImVec2> ViewportOverlay::project(WorldPos place) const {
    if (depth(place) < nearest_drawn / 2) return {};
    const Vec3 offset = (place - eye()) / metres_per_point(place);
    return ImVec2{size_.x / 2 + static_cast<float>(dot(offset, view_.right)),
                  size_.y / 2 - static_cast<float>(dot(offset, view_.up))};
}

double ViewportOverlay::metres_per_point(WorldPos place) const {
    return std::abs(depth(place)) * 2 * view_.half_height / size_.y;
}

double ViewportOverlay::distance(ImVec2 point, WorldPos from, WorldPos to) const {
    const auto a = project(from);
    const auto b = project(to);
    if (!a || !b) return std::numeric_limits<double>::infinity();
    const Vec3 along{b->x - a->x, b->y - a->y, 0};
    const Vec3 offset{point.x - a->x, point.y - a->y, 0};
    return length(offset -
                  along * std::clamp(dot(offset, along) / (dot(along, along) + 1e-9), 0.0, 1.0));
}

void ViewportOverlay::line(WorldPos from, WorldPos to, ImU32 colour, float width) const {
    if (depth(from) < depth(to)) std::swap(from, to);
    if (depth(from) <= nearest_drawn) return;
    if (depth(to) < nearest_drawn)
        to = from + (to - from) * ((depth(from) - nearest_drawn) / (depth(from) - depth(to)));
    const auto a = project(from);
    const auto b = project(to);
    if (!a || !b) return;
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    list.AddLine({a->x, a->y + 1}, {b->x, b->y + 1}, shade_colour, width);
    list.AddLine(*a, *b, colour, width);
}

void ViewportOverlay::loop(std::span<const WorldPos> places, ImU32 colour, float width) const {
    for (std::size_t i = 0; i < places.size(); ++i)
        line(places[i], places[(i + 1) % places.size()], colour, width);
}

void ViewportOverlay::box(const Transform& frame, Vec3 min, Vec3 max, ImU32 colour,
                          float width) const {
    const auto corner = [&](int bits) {
        return frame.to_world({(bits & 1) != 0 ? max.x : min.x, (bits & 2) != 0 ? max.y : min.y,
                               (bits & 4) != 0 ? max.z : min.z});
    };
    for (int bits = 0; bits < 8; ++bits) {
        for (const int axis : {1, 2, 4}) {
            if ((bits & axis) == 0) line(corner(bits), corner(bits | axis), colour, width);
        }
    }
}

void ViewportOverlay::dot_at(WorldPos place, float radius, ImU32 colour) const {
    const auto at = project(place);
    if (!at) return;
    ImGui::GetBackgroundDrawList()->AddCircleFilled(*at, radius + 1.5F, shade_colour);
    ImGui::GetBackgroundDrawList()->AddCircleFilled(*at, radius, colour);
}

void ViewportOverlay::square_at(WorldPos place, float half, ImU32 colour) const {
    const auto at = project(place);
    if (!at) return;
    for (const auto& [size, fill] : {std::pair(half + 1.5F, shade_colour), std::pair(half, colour)})
        ImGui::GetBackgroundDrawList()->AddRectFilled({at->x - size, at->y - size},
                                                      {at->x + size, at->y + size}, fill);
}

void ViewportOverlay::label(WorldPos place, const std::string& text, ImU32 colour) const {
    const auto at = project(place);
    if (!at) return;
    const ImVec2 size = ImGui::CalcTextSize(text.c_str());
    const ImVec2 corner{std::floor(at->x - size.x / 2), std::floor(at->y + 12)};
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    list.AddRectFilled({corner.x - 4, corner.y - 2}, {corner.x + size.x + 4, corner.y + size.y + 2},
                       IM_COL32(0, 0, 0, 170), 3);
    list.AddText(corner, colour, text.c_str());
}

std::optional<WorldPos> meet(const Ray& ray, WorldPos on_plane, Vec3 normal) {
    const double distance = dot(on_plane - ray.origin, normal) / dot(ray.direction, normal);
    if (!(distance > 0 && distance < ray.max_distance)) return {};
    return ray.origin + ray.direction * distance;
}

Rotation standing_on(Vec3 up) {
    const Vec3 axis = cross({0, 1, 0}, up);
    return Rotation::about(length(axis) < 1e-9 ? Vec3{1, 0, 0} : axis,
                           std::atan2(length(axis), up.y) * 180 / std::numbers::pi);
}

WorldPos on_circle(const Transform& frame, double radius, int index, int count) {
    const double angle = 2 * std::numbers::pi * index / count;
    return frame.to_world(Vec3{std::cos(angle), 0, std::sin(angle)} * radius);
}

}  // namespace karst::sandbox::edit
