#include "scene/tool_keys.hpp"

#include "keys.hpp"

namespace karst::scene {

void read_style(Table& table, MeshStyle& style) { read_fields(table, style); }
void read_smoothing(Table& table, Smoothing& smoothing) { read_fields(table, smoothing); }
void read_tool(Table& table, ToolShape& tool) { read_fields(table, tool); }
void read_smoke(Table& table, SmokeDef& smoke) { read_fields(table, smoke); }

void read_cloud(Table& table, CloudDef& cloud) {
    table.read("seed", cloud.seed);
    table.read("idle", cloud.is_idle);
    read_smoke(table, cloud.smoke);
}

void read_digger(Table& table, DiggerDef& digger, std::span<const std::string_view> materials) {
    table.read("reach", digger.throw_reach);
    read_fields(table, digger, materials);
}

}  // namespace karst::scene
