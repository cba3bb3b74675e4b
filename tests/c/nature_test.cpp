#include "c/c_calls.hpp"

namespace karst::test {
namespace {

TEST(CWater, IsPouredSampledMeshedAndReset) {
    const auto world = world_with();
    const karst_view* view = karst_world_live_view(world);
    const karst_viewer_def viewer{sizeof viewer};
    ok(karst_viewer_add(world, &viewer, nullptr));
    edit_ball(world, {}, 3);
    const std::uint64_t dry = answer_of(karst_water_hash, world);
    EXPECT_NEAR(answer_of(karst_water_pour, world, karst_vec3{0, -1, 0}, 20), 20, 0.01);
    update_until(world, [&] { return answer_of(karst_water_totals, world).is_resting; });
    EXPECT_NEAR(answer_of(karst_water_totals, world).cubic_metres, 20, 0.01);
    EXPECT_NE(answer_of(karst_water_hash, world), dry);
    const karst_water_sample pool = answer_of(karst_view_water_at, view, karst_vec3{0, -2.5, 0});
    EXPECT_EQ(pool.is_wet, 1);
    EXPECT_NEAR(pool.surface, -1.4, 0.2);
    const karst_filter wet{.size = sizeof wet, .hits_water = 1};
    EXPECT_EQ(answer_of(karst_view_ray, view, straight_down, &wet).is_water, 1);

    const Owned snapshot(answer_of(karst_view_snapshot, view, whole_field), karst_snapshot_destroy);
    EXPECT_NEAR(answer_of(karst_snapshot_water_depth, snapshot, karst_vec3{0, -2.9, 0}), 1.5, 0.3);
    const std::size_t parts = answer_of(karst_snapshot_parts, snapshot);
    EXPECT_GE(all_of<karst_piece>(karst_snapshot_mesh, snapshot, 0, parts).size(), 4U);

    ok(karst_world_finish_meshing(world));
    EXPECT_GT(all_of<karst_water_piece>(karst_water_take, world).at(0).index_count, 0U);
    ok(karst_water_reset(world));
    ok(karst_world_update(world, 0.1));
    EXPECT_EQ(answer_of(karst_view_water_at, view, karst_vec3{0, -2.5, 0}).is_wet, 0);
    EXPECT_EQ(all_of<karst_water_piece>(karst_water_take, world).at(0).vertex_count, 0U);
}

TEST(CWater, HasASeaThatCanBeChangedAndSwumIn) {
    const karst_setting sea{"sea_level", "5"};
    const auto world = world_with({}, {.water = &sea, .water_count = 1});
    karst_mover swimmer{.size = sizeof swimmer, .feet = {0, 1, 0}};
    ok(karst_mover_step(world, nullptr, &swimmer, {}, 0, 10));
    EXPECT_EQ(swimmer.is_swimming, 1);
    EXPECT_GT(swimmer.eye.y, 5);
    EXPECT_LT(swimmer.feet.y, 4.5);
    const std::vector<karst_setting> changes = {{"sea_level", "0"}, {"cell_size", "9"}};
    EXPECT_EQ(karst_water_set(world, changes.data(), 2), KARST_INVALID_ARGUMENT);
    EXPECT_EQ(text_from(karst_water_get, world, "sea_level"), "5");
    ok(karst_water_set(world, changes.data(), 1));
    EXPECT_EQ(text_from(karst_water_get, world, "sea_level"), "0");
}

TEST(CLooseGround, SlidesUntilItRests) {
    const karst_setting loose{"repose", "30"};
    const karst_material_def sand{
        .size = sizeof sand, .name = "sand", .settings = &loose, .setting_count = 1};
    const auto world =
        world_with({}, {.materials = &sand, .material_count = 1, .slide_budget = INFINITY});
    edit_ball(world, {0, -1, 0}, 2);
    EXPECT_FALSE(is_rock_at(world, {0, -2.5, 0}));
    update_until(world, [&] { return answer_of(karst_world_stats, world).is_sliding == 0; });
    EXPECT_TRUE(is_rock_at(world, {0, -2.5, 0}));
    EXPECT_GT(answer_of(karst_world_timings, world).total, 0);
}

TEST(CStructure, IsSolvedAtOnce) {
    const karst_setting strong{"strength", "1"};
    const karst_material_def concrete{
        .size = sizeof concrete, .name = "concrete", .settings = &strong, .setting_count = 1};
    const auto world = world_with({{"block", "1"}, {"size", "2,10,2"}},
                                  {.materials = &concrete, .material_count = 1});
    ok(karst_structure_survey(world, whole_field));
    ok(karst_structure_finish_solving(world));
    EXPECT_GE(all_of<karst_load>(karst_structure_loads_in, world, whole_field).size(), 5U);
}

TEST(CSmoke, WaitsStartsAndIsSeenInThePast) {
    const auto world = world_with();
    const karst_cloud_def def{.size = sizeof def,
                              .position = {0, 2, 0},
                              .max_voxels = 500,
                              .seed = KARST_ZERO_INT,
                              .is_idle = 1};
    const std::uint32_t cloud = answer_of(karst_smoke_add, world, &def);
    EXPECT_EQ(all_of<karst_cloud_state>(karst_smoke_clouds, world).at(0).phase, KARST_IDLE);
    ok(karst_smoke_set_time(world, 0));
    ok(karst_smoke_start(world, cloud, 5));
    ok(karst_smoke_set_time(world, 1));
    EXPECT_EQ(answer_of(karst_smoke_time, world), 1);
    const double earlier = 0.5;
    EXPECT_EQ(answer_of(karst_smoke_state, world, cloud, &earlier).age, 5.5);
    EXPECT_FALSE(all_of<karst_bounds>(karst_smoke_boxes, world, cloud).empty());

    const karst_capsule shot{{-9, 2, 0}, {9, 2, 0}, 1};
    ok(karst_smoke_open_cone(world, shot, 2, 3));
    double end_radius = 0;
    each([&](karst_capsule, double radius, double) { end_radius = radius; }, karst_smoke_holes,
         world);
    EXPECT_NEAR(end_radius, 2, 0.01);
    const karst_sight_options closed{.size = sizeof closed, .ignores_holes = 1};
    EXPECT_EQ(answer_of(karst_smoke_sight_with, world, shot.from, shot.to, nullptr).is_blocked, 0);
    EXPECT_EQ(answer_of(karst_smoke_sight_with, world, shot.from, shot.to, &closed).is_blocked, 1);
    ok(karst_smoke_reset(world, cloud));
    EXPECT_EQ(answer_of(karst_smoke_state, world, cloud, nullptr).voxels, 0);
}

TEST(CSmoke, StopsAtTheGamesWallUntilThatOpens) {
    const auto world = world_with();
    bool is_shut = true;
    const auto wall = [](void* shut, karst_vec3 from, karst_vec3 to) -> karst_flag {
        return *static_cast<bool*>(shut) && (from.x < 1) != (to.x < 1);
    };
    ok(karst_smoke_set_obstacles(world, wall, &is_shut));
    const karst_cloud_def def{.size = sizeof def, .position = {0, 2, 0}, .max_voxels = 1500};
    ok(karst_smoke_add(world, &def, nullptr));
    const auto thickness_behind = [&] {
        for (int i = 0; i < 5; ++i) ok(karst_world_update(world, 1));
        return answer_of(karst_smoke_sight_with, world, karst_vec3{2, 2, -9}, karst_vec3{2, 2, 9},
                         nullptr)
            .thickness;
    };
    EXPECT_EQ(thickness_behind(), 0);
    is_shut = false;
    ok(karst_smoke_report_change(world, whole_field));
    EXPECT_GT(thickness_behind(), 1);
}

}  // namespace
}  // namespace karst::test
