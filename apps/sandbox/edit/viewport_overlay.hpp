#pragma once

#include <imgui.h>
#include <karst/query.hpp>
#include <optional>
#include <span>
#include <string>

#include "sandbox/render/view.hpp"

namespace karst::sandbox::edit {

inline constexpr ImU32 selection_colour = IM_COL32(255, 176, 46, 255);
inline constexpr ImU32 adding_colour = IM_COL32(110, 215, 255, 255);
inline constexpr ImU32 removing_colour = IM_COL32(255, 105, 90, 255);

/// Goes between the world and the window's points, and draws over the picture and under the panels.
class ViewportOverlay {
public:
    explicit ViewportOverlay(const Camera& camera);

    WorldPos eye() const { return view_.camera.eye; }
    Vec3 forward() const { return view_.forward; }
    /// Its direction has unit length.
    Ray ray(ImVec2 point) const;
    /// None behind the eye.
    std::optional<ImVec2> project(WorldPos place) const;
    double metres_per_point(WorldPos place) const;
    /// In points; infinite if it is behind the eye.
    double distance(ImVec2 point, WorldPos from, WorldPos to) const;

    void line(WorldPos from, WorldPos to, ImU32 colour, float width = 1.5F) const;
    void loop(std::span<const WorldPos> places, ImU32 colour, float width = 1.5F) const;
    /// `box` is along the axes of `frame`.
    void box(const Transform& frame, Vec3 min, Vec3 max, ImU32 colour, float width = 1.5F) const;
    void dot_at(WorldPos place, float radius, ImU32 colour) const;
    void square_at(WorldPos place, float half, ImU32 colour) const;
    void label(WorldPos place, const std::string& text, ImU32 colour) const;

private:
    double depth(WorldPos place) const { return dot(place - eye(), view_.forward); }

    ImVec2 size_;
    View view_;
};

/// Where a ray meets a plane ahead of it.
std::optional<WorldPos> meet(const Ray& ray, WorldPos on_plane, Vec3 normal);
/// Turns Y into `up`, which has unit length.
Rotation standing_on(Vec3 up);
/// Of `count` around a circle whose axis is the Y of `frame`.
WorldPos on_circle(const Transform& frame, double radius, int index, int count);

}  // namespace karst::sandbox::edit
