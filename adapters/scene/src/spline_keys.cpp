#include "keys.hpp"
#include "scene/tool_keys.hpp"

namespace karst::scene {

void read_spline(Table& table, Spline& spline, std::span<const std::string_view> materials) {
    VolumeDef def{.base = Terrain{.splines = {spline}}};
    read_part(table, def, "terrain.spline.0", materials, {"name", "points"});
    spline = std::get<Terrain>(def.base).splines[0];
}

void read_spline_point(Table& table, SplinePoint& point) {
    VolumeDef def{.base = Terrain{.splines = {{.points = {point}}}}};
    read_part(table, def, "terrain.spline.0.points.0");
    point = std::get<Terrain>(def.base).splines[0].points[0];
}

}  // namespace karst::scene
