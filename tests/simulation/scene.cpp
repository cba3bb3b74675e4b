#include "simulation/scene.hpp"

#include <algorithm>

namespace karst::simulation {
namespace {

const Collapse real_fragments{.fragments = {.break_off = true}};

std::vector<VolumeDef> first_volumes() {
    // The bytes of fade.r8, which a printed script names.
    const WeightMap fade{"dirt",
                         std::make_shared<const Heightmap>(Heightmap{2, 2, {'!', '~', '~', '!'}})};
    return {
        // Longer than a client's range.
        {.name = "land",
         .base =
             Terrain{
                 .preset = Preset::hills, .base_level = -12, .relief = 3, .weight_maps = {fade}},
         .position = {0, 12, 0},
         .size = {200, 40, 24},
         .foliage = {{.name = "bush"}},
         .collapse = real_fragments},
        // It abuts the land.
        {.name = "bank",
         .position = {4, 0, 16},
         .size = {16, 16, 8},
         .foliage = {{.name = "bush"}},
         .veins = {{.material = "gold", .share = 0.2}, {.material = "sand", .share = 0.3}}},
        // Its tiles abut the land or overlap it.
        {.name = "tiles",
         .base = Terrain{.weight_maps = {fade},
                         .biomes = {{"bare", "weight=x/4;height=0.5", {{"dirt"}}, {}, {"bush"}}},
                         .tiling = Tiling{8, -4, 6}},
         .position = {-12, 1, 16},
         .size = {8, 8, 8},
         .foliage = {{.name = "bush"}}},
        {.name = "rock",
         .base = Block{BlockShape::cylinder},
         .position = {10, 1, -2},
         .rotation = Rotation::from_degrees({20, 35, 10}),
         .size = {4, 8, 5},
         .voxel_size = 0.4,
         .collapse = real_fragments},
        {.name = "tower", .base = Block{}, .position = {-4, 6, -6}, .size = {1.5, 12, 1.5}},
        {.name = "statue",
         .base = Block{},
         .position = {4, 4, -6},
         .size = {1.5, 6, 1.5},
         .voxel_size = 0.25,
         .fill = "gold",
         .object = Object{}},
        {.name = "crate",
         .base = Block{},
         .position = {-3, 2, 5},
         .size = {2, 2, 2},
         .voxel_size = 0.125,
         .fill = "dirt",
         .collapse = {.faces = {}},
         .object = Object{}},
    };
}

std::vector<VolumeDef> later_volumes() {
    return {
        {.name = "boulder", .base = MeshSolid{TriangleMesh::box(), 3}, .position = {0, 1, 0}},
        // It overlaps the land, and has an arch.
        {.name = "arch",
         .base = Terrain{.formula = "rough=noise(x/4,y/4,z/4);density=min(y+2,torus(x,z,y+2,4,2.5)+"
                                    "rough/2);material=if(slope>100,'gold',layers)"},
         .position = {-10, 1.5, 2},
         .size = {12, 10, 6},
         .foliage = {{.name = "bush"}}},
        {.name = "patch",
         .base = Terrain{.patch = Patch{}},
         .position = {16, 0, 16},
         .size = {8, 8, 8}},
    };
}

std::vector<MaterialDef> palette() {
    std::vector<MaterialDef> materials = default_materials();
    materials[2].hardness = 2;
    // So weak that a notch fells the tower, and a wide hole its roof. Gold bears any load.
    for (const std::size_t weak : {0, 1, 2}) materials[weak].strength = Strength{0.12, 0.6};
    materials.push_back({.name = "bedrock", .hardness = 0});
    materials.push_back({.name = "sand", .repose = 34});
    return materials;
}

}  // namespace

const Layout& scene() {
    static const Layout layout{palette(),
                               first_volumes(),
                               {{.name = "mine", .base = Interior{}, .size = {12, 10, 12}}},
                               {regions[0]}};
    return layout;
}

const std::vector<VolumeDef>& all_volumes() {
    static const std::vector<VolumeDef> all = [] {
        std::vector<VolumeDef> volumes = first_volumes();
        std::ranges::move(later_volumes(), std::back_inserter(volumes));
        return volumes;
    }();
    return all;
}

const VolumeDef& volume_called(const std::string& name) {
    return *std::ranges::find(all_volumes(), name, &VolumeDef::name);
}

Generators generators() {
    const auto slope = [](const VolumeDef&, std::span<const MaterialDef>) {
        return make_generator([](Vec3 at) { return at.y - at.x / 8; });
    };
    return {{"slope", slope}};
}

DiggerDef all_tools() {
    return {.may_build = true,
            .may_paint = true,
            .may_sculpt = true,
            .may_undo = true,
            .may_pick_point = true};
}

}  // namespace karst::simulation
