#include <gmock/gmock.h>

#include "rules/digger_settings.hpp"
#include "save/stored_layout.hpp"

// The names and the texts that released saves hold. A new row leaves these hashes as they are.
namespace karst::test {
namespace {

std::vector<VolumeDef> released_volumes() {
    const Terrain terrain{.preset = Preset::canyon,
                          .seed = UINT64_MAX,
                          .height_scale = 1e-7,
                          .height_offset = -2,
                          .layers = {{"dirt", 2}},
                          .base_level = 3,
                          .relief = 4,
                          .feature_size = 5,
                          .detail = {.height = 1},
                          .cover = {{"dirt", 1, 2, 3, 4, 5}, {"gold"}},
                          .weight_maps = {{.material = "gold", .blend = false}},
                          .caves = Caves{},
                          .bottom = "gold",
                          .generator = "dunes",
                          .endless = true,
                          .tiling = Tiling{.tiles = {{-1, 2, {3}}}},
                          .patch = Patch{}};
    const VolumeDef full{
        .name = "full",
        .base = terrain,
        .position = {-0.0, 1, 2},
        .materials = {{"a", {{0, 1, 0}, "t", "n", 1, 0, 1}, 2, 3, 4, {{"d"}, {"b"}}, "tag"}, {"b"}},
        .foliage = {{.name = "f", .materials = {"a"}}},
        .collapse = {{Face::top, Face::min_x}, {{}}, 7, {false, 1, 2, 3, true}},
        .tool = {ToolForm::box, Vec3{1, 2, 3}},
        .style = {Style::blocky, 1, Shading::flat},
        .veins = {{"a"}},
        .casts_shadows = false,
        .receives_shadows = false,
        .object = Object{.colour = {{1, 0, 0}}, .cut = {.colour = {{0, 0, 1}}}},
        .collision_layer = UINT32_MAX,
        .tag = "tag"};
    return {full,
            {},
            {.base = Terrain{.detail = {.size = 3}, .generator_settings = "unused"}},
            {.base = Block{}, .object = Object{}},
            {.base = MeshSolid{.fit = 2}},
            {.base = Interior{}},
            {.base = Remnant{"full", {}, 2, std::string("\0,\1", 3)}}};
}

TEST(ReleasedSettings, OfVolumesStay) {
    std::uint64_t ground = 0;
    std::uint64_t rules = 0;
    for (VolumeDef def : released_volumes()) {
        // That was the default, which each save spells out.
        if (!def.collapse.max_voxels) def.collapse.max_voxels = 1 << 20;
        detail::Assets assets;
        const detail::StoredLayout::Volume stored = detail::store_volume(def, assets);
        ground += detail::hash_ground(stored.ground);
        rules += detail::hash_ground(stored.rules);
    }
    EXPECT_EQ(ground, 1242064095303548290U);
    EXPECT_EQ(rules, 7769537423231468326U);
}

DiggerDef released_digger() {
    return {.reach = 1,
            .targeting = Targeting::body,
            .pitch_offset = 2,
            .tool = ToolShape{ToolForm::box, Vec3{1, 2, 3}, 4, 5, {6, 0.5, 0.5}},
            .brush = {1, 1, 0},
            .may_build = true,
            .may_paint = true,
            .may_sculpt = true,
            .may_undo = true,
            .build_materials = {"a", "b"},
            .paint_materials = {"c"},
            .interval = 1,
            .max_rate = 2,
            .burst = 4,
            .supply = SupplyDef{2, 3, 4, 5},
            .may_carve = false,
            .may_enter = false,
            .throw_reach = 9};
}

TEST(ReleasedSettings, OfAPlayerStay) {
    detail::Settings own;
    detail::note_changes(own, {}, {}, released_digger());
    EXPECT_EQ(detail::hash_ground(own), 11657760416895304167U);
}

}  // namespace
}  // namespace karst::test
