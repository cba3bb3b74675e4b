#include "scene/tool_keys.hpp"
#include "keys.hpp"

namespace karst::scene {
namespace {

constexpr Range supplies{0, 1e12};

void read_brush(Table& table, BrushDef& brush) {
    table.read("radius", brush.radius, lengths);
    table.read("strength", brush.strength, {0, max_coordinate});
    table.read("falloff", brush.falloff, fractions);
}

void read_supply(Table& table, SupplyDef& supply) {
    table.read("gain", supply.gain, supplies);
    table.read("cost", supply.cost, supplies);
    table.read("start", supply.start, supplies);
    table.read("cap", supply.cap, supplies);
}

void read_materials(Table& table, std::string_view key, std::vector<std::string>& names,
                    std::span<const std::string_view> materials) {
    if (!table.read(key, names)) return;
    for (const std::string& name : names) check_material(table, key, name, materials);
}

}  // namespace

void read_style(Table& table, MeshStyle& style) {
    table.choose(
        "style", style.style,
        {{"contoured", Style::contoured}, {"smooth", Style::smooth}, {"blocky", Style::blocky}});
    table.read("sharpness", style.sharpness, fractions);
    table.choose("shading", style.shading,
                 {{"default", std::nullopt}, {"smooth", Shading::smooth}, {"flat", Shading::flat}});
}

void read_smoothing(Table& table, Smoothing& smoothing) {
    table.read("radius", smoothing.radius, {0, max_coordinate});
    table.read("floor", smoothing.floor, fractions);
    table.read("walls", smoothing.walls, fractions);
}

void read_tool(Table& table, ToolShape& tool) {
    table.choose("shape", tool.form,
                 {{"sphere", ToolForm::sphere},
                  {"ellipsoid", ToolForm::ellipsoid},
                  {"box", ToolForm::box},
                  {"cylinder", ToolForm::cylinder},
                  {"capsule", ToolForm::capsule}});
    table.read("size", tool.size, lengths);
    table.read("offset", tool.offset, coordinates);
    table.read("power", tool.power, powers);
    table.nest("smoothing", tool.smoothing, read_smoothing);
}

void read_digger(Table& table, DiggerDef& digger, std::span<const std::string_view> materials) {
    if (table.read("reach", digger.reach, lengths)) digger.throw_reach = digger.reach;
    table.read("throw_reach", digger.throw_reach, lengths);
    table.choose("targeting", digger.targeting,
                 {{"aim", Targeting::aim}, {"body", Targeting::body}});
    table.read("pitch_offset", digger.pitch_offset, {-90, 90});
    table.nest("tool", digger.tool, read_tool);
    table.nest("brush", digger.brush, read_brush);
    table.read("may_build", digger.may_build);
    table.read("may_paint", digger.may_paint);
    table.read("may_sculpt", digger.may_sculpt);
    table.read("may_carve", digger.may_carve);
    table.read("may_undo", digger.may_undo);
    table.read("may_enter", digger.may_enter);
    read_materials(table, "build_materials", digger.build_materials, materials);
    read_materials(table, "paint_materials", digger.paint_materials, materials);
    table.read("interval", digger.interval, {0, 3600});
    table.read("max_rate", digger.max_rate, {0.001, 1e6});
    table.read("burst", digger.burst, {1, 1e6});
    table.nest("supply", digger.supply, read_supply);
}

}  // namespace karst::scene
