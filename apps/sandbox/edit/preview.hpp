#pragma once

#include <functional>

#include "sandbox/edit/brush.hpp"

namespace karst::sandbox::edit {

/// What a stroke would do. It is made while the world is free, and shown at any time.
class Preview {
public:
    /// Lays the rim, and the circle within which the brush has half its strength, on the ground.
    void lay_rings(World& world, const Hit& at, double radius, double falloff);
    /// The ground within the brush, each point moved to where `moved` says at full strength.
    void add_sheet(World& world, const Hit& at, const BrushSettings& settings,
                   const std::function<WorldPos(const Hit&)>& moved);
    /// The same within the square of a stroke that has an image, with that for the rim.
    void add_image_sheet(World& world, const Hit& at, const Sculpt& stroke,
                         const std::function<WorldPos(const Hit&)>& moved);
    void add_stamp(const BrushSettings& settings, const Hit& at);
    void add_ramp(WorldPos from, WorldPos to, double radius);

    void show(const ViewportOverlay& lens, DebugDraw& sketch, ImU32 colour) const;

private:
    /// Rows of points, each of which goes once around.
    void add_rows(int rows, const std::function<WorldPos(int row, int column)>& point);

    std::vector<WorldPos> rim_, middle_;
    std::vector<std::array<WorldPos, 3>> triangles_;
};

}  // namespace karst::sandbox::edit
