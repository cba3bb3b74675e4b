namespace karst::scene {
#include "scene/tool_keys.hpp"
namespace {

constexpr Range durations{0, 86'400};

void read_curve(Table& table, std::string_view key, Curve& curve) {
    table.choose(
        key, curve,
        {{"linear", Curve::linear}, {"ease_in", Curve::ease_in}, {"ease_out", Curve::ease_out}});
}

}  // namespace

void read_smoke(Table& table, SmokeDef& smoke) {
    table.read("voxel_size", smoke.voxel_size, {0.02, 16});
    table.read("extent", smoke.extent, lengths);
    table.read("max_voxels", smoke.max_voxels, {1, 262'144});
    table.read("radii", smoke.radii, {0.01, 100});
    table.read("noise", smoke.noise, fractions);
    table.read("colour", smoke.colour, fractions);
    table.read("opacity", smoke.opacity, {0, 1000});
    table.read("expansion", smoke.expansion, durations);
    if (table.says("sustain", "forever")) {
        smoke.sustain = SmokeDef::for_ever;
    } else {
        table.read("sustain", smoke.sustain, durations);
    }
    table.read("dissipation", smoke.dissipation, durations);
    table.read("fade", smoke.fade, {0, 10});
    read_curve(table, "expansion_curve", smoke.expansion_curve);
    read_curve(table, "dissipation_curve", smoke.dissipation_curve);
    table.read("dissipates_by_noise", smoke.dissipates_by_noise);
    table.read("reusable", smoke.is_reusable);
}

void read_cloud(Table& table, CloudDef& cloud) {
    table.read("seed", cloud.seed);
    table.read("idle", cloud.is_idle);
    read_smoke(table, cloud.smoke);
}

}  // namespace karst::scene
