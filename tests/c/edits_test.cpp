#include "c/c_calls.hpp"

namespace karst::test {
namespace {

TEST(CEdits, APreviewHasTheAmountsOfTheEditAndChangesNothing) {
    const auto world = world_with();
    const karst_shape ball{.size = sizeof ball, .radius = 2};
    const karst_edit dig{.size = sizeof dig, .shapes = &ball, .shape_count = 1};
    const karst_edit_result preview = answer_of(karst_world_preview, world, &dig);
    const std::int64_t grass = karst_total_voxels(preview.dug_amounts, "grass");
    EXPECT_GT(grass, 0);
    EXPECT_LT(grass, preview.dug);
    EXPECT_EQ(karst_total_voxels(preview.dug_amounts, nullptr), preview.dug);
    EXPECT_TRUE(is_rock_at(world, {0, -1, 0}));
    EXPECT_EQ(karst_total_voxels(edit_ball(world, {}, 2).dug_amounts, "grass"), grass);

    ok(karst_world_clear_history(world));
    const karst_edit undo{.size = sizeof undo, .kind = KARST_UNDO};
    EXPECT_EQ(karst_world_edit(world, &undo, nullptr), KARST_NOT_FOUND);
}

TEST(CEdits, AHillFromAnImageErodesInStepsUnlessThatIsCancelled) {
    const auto world = world_with();
    const std::array<float, 4> image = {1, 1, 1, 1};
    edit_ball(world, {}, 4,
              {.kind = KARST_SCULPT,
               .strength = 4,
               .hardness = 1,
               .image = image.data(),
               .image_columns = 2,
               .image_rows = 2});
    EXPECT_TRUE(is_rock_at(world, {3, 2, 3}));
    const karst_erosion_options options{
        .size = sizeof options, .depth = KARST_ZERO, .angle = 30, .material = "gold"};
    const auto begin = [&] {
        return Owned(answer_of(karst_erosion_begin, world, 1, &options), karst_erosion_destroy);
    };
    const auto cancelled = begin();
    ok(karst_erosion_cancel(cancelled));
    EXPECT_EQ(karst_erosion_run(cancelled), KARST_NOT_ALLOWED);
    const auto erosion = begin();
    EXPECT_EQ(answer_of(karst_erosion_progress, erosion), 0);
    while (answer_of(karst_erosion_step, erosion) != 0)
        EXPECT_FALSE(is_rock_at(world, {4.7, 0.4, 0}));
    EXPECT_EQ(answer_of(karst_erosion_progress, erosion), 1);
    const karst_edit_result result = answer_of(karst_world_finish_erosion, world, erosion, 0);
    EXPECT_GT(karst_total_voxels(result.built_amounts, "gold"), 100);
    EXPECT_TRUE(is_rock_at(world, {4.7, 0.4, 0}));
}

TEST(CEdits, ARegionIsCopiedKeptAsAStampAndPasted) {
    const auto world = world_with();
    edit_ball(world, {2, -3, 0}, 1.5);
    const Owned copy(answer_of(karst_view_copy_region, karst_world_live_view(world),
                               karst_bounds{{-4, -6, -4}, {4, 0, 4}}, 0U),
                     karst_region_copy_destroy);
    const std::string stamp = bytes_from(karst_region_copy_to_stamp, copy);
    const Owned read(answer_of(karst_region_copy_from_stamp, bytes_in(stamp)),
                     karst_region_copy_destroy);
    EXPECT_EQ(answer_of(karst_region_copy_size, read).y, 6);
    EXPECT_THAT(all_of<std::string>(karst_region_copy_materials, read), testing::Contains("grass"));
    EXPECT_GT(all_of<karst_surface>(karst_region_copy_surface, read, 0).at(0).index_count, 0U);
    edit_ball(world, {10, -3, 0}, 0,
              {.kind = KARST_PASTE, .copy = read, .mirror_x = 1, .part = KARST_PASTE_AIR});
    EXPECT_FALSE(is_rock_at(world, {8, -3, 0}));
    EXPECT_TRUE(is_rock_at(world, {12, -3, 0}));
    EXPECT_THROW(edit_ball(world, {}, 0, {.kind = KARST_PASTE}), std::runtime_error);
}

TEST(CEdits, AnExplosionHurtsByDistanceAndNotThroughRock) {
    const auto world = world_with();
    const std::vector<karst_vec3> targets = {{2, 1, 0}, {0, -3, 0}};
    karst_edit blast{.kind = KARST_EXPLODE,
                     .damage = 80,
                     .damage_radius = 8,
                     .targets = targets.data(),
                     .target_count = 2};
    const karst_edit_result result = edit_ball(world, {0, 1, 0}, 1.5, blast);
    EXPECT_THAT(std::vector(result.damage, result.damage + result.damage_count),
                testing::ElementsAre(60, 0));
    blast.damage = KARST_ZERO;
    EXPECT_EQ(edit_ball(world, {0, 1, 0}, 1.5, blast).damage[0], 0);
}

TEST(CEdits, AnExplosionLeavesRubbleIfAsked) {
    const auto world = world_with();
    edit_ball(world, {}, 3, {.kind = KARST_EXPLODE});
    EXPECT_EQ(edit_ball(world, {}, 3).carved, 0);
    edit_ball(world, {9, 0, 0}, 3, {.kind = KARST_EXPLODE, .rubble = 4});
    EXPECT_GT(edit_ball(world, {9, 0, 0}, 3).carved, 0);
}

TEST(CEdits, ZeroCanBeSetWhereItIsNotTheDefault) {
    const auto world = world_with({}, {.history_steps = KARST_ZERO_INT});
    EXPECT_EQ(edit_ball(world, {}, 3, {.kind = KARST_SCULPT, .strength = KARST_ZERO}).changed, 0);
    EXPECT_EQ(edit_ball(world, {}, 3, {.kind = KARST_SCULPT}).changed, 1);
    const karst_edit undo{.size = sizeof undo, .kind = KARST_UNDO};
    EXPECT_EQ(karst_world_edit(world, &undo, nullptr), KARST_NOT_FOUND);
    edit_ball(world, {0, 1, 0}, 6,
              {.kind = KARST_SCULPT,
               .brush = KARST_FLATTEN,
               .strength = 2,
               .hardness = 1,
               .height = KARST_ZERO});
    EXPECT_NEAR(answer_of(karst_view_ground_height, karst_world_live_view(world), 0, 0, nullptr), 0,
                0.05);

    const karst_material_def ice{
        .size = sizeof ice, .name = "ice", .friction = KARST_ZERO, .colour = {KARST_ZERO, 0, 0}};
    const auto rink = world_with({}, {.materials = &ice, .material_count = 1});
    EXPECT_EQ(text_from(karst_volume_get, rink, 1, "material.0.friction"), "0");
    EXPECT_EQ(text_from(karst_volume_get, rink, 1, "material.0.colour"), "0,0,0");
    EXPECT_THROW(world_with({}, {.history_steps = std::int64_t{1} << 32}), std::runtime_error);
}

TEST(CEdits, AStampTakesAnyAxes) {
    const auto world = world_with();
    const Owned box(answer_of(karst_model_create_box), karst_model_destroy);
    const std::vector<karst_vec3> sheared = {{2, 0, 0}, {8, 8, 0}, {0, 0, 2}};
    const karst_shape stamp{
        .size = sizeof stamp, .kind = KARST_SHAPE_STAMP, .model = box, .axes = sheared.data()};
    const karst_edit dig{.size = sizeof dig, .shapes = &stamp, .shape_count = 1};
    ok(karst_world_edit(world, &dig, nullptr));
    EXPECT_FALSE(is_rock_at(world, {-3, -3, 0}));
    EXPECT_TRUE(is_rock_at(world, {0, -3, 0}));
}

TEST(CEdits, ARecordIsPlayedBothWaysAndInAnotherWorld) {
    const auto world = world_with();
    const auto other = world_with();
    ok(karst_world_begin_record(world));
    const std::int64_t dug = edit_ball(world, {}, 2).dug;
    const Owned record(answer_of(karst_world_end_record, world), karst_record_destroy);
    EXPECT_EQ(answer_of(karst_record_is_empty, record), 0);
    EXPECT_EQ(answer_of(karst_world_apply, other, record, 0).dug, dug);
    EXPECT_EQ(world_hash(other), world_hash(world));
    EXPECT_EQ(answer_of(karst_world_apply, world, record, 1).built, dug);
    EXPECT_TRUE(is_rock_at(world, {0, -1, 0}));
}

TEST(CEdits, TilesAreAddedMovedExportedAndRemoved) {
    const karst_generator plateau{.size = sizeof plateau,
                                  .name = "plateau",
                                  .density_at = [](void*, karst_vec3 at) { return at.y - 3; },
                                  .steepness = 1};
    const std::vector<karst_setting> tiled = {{"terrain.tiling.size", "16"},
                                              {"terrain.tiling.bottom", "-8"},
                                              {"terrain.tiling.top", "8"}};
    const auto world = world_with(tiled, {.generators = &plateau, .generator_count = 1});
    std::uint32_t tile = 0;
    EXPECT_EQ(answer_of(karst_tile_add, world, 1, 1, 0, &tile).built, 32 * 32 * 16);
    EXPECT_EQ(answer_of(karst_volume_tile_at, world, 1, karst_vec3{16, 0, 0}).id, tile);
    ok(karst_tile_move(world, 1, tile, 0, 1, nullptr));
    EXPECT_EQ(all_of<karst_tile>(karst_volume_tiles, world, 1).at(1).z, 1);
    ok(karst_tile_generate(world, 1, tile, "plateau", nullptr, nullptr));
    EXPECT_TRUE(is_rock_at(world, {0, 2, 16}));
    edit_ball(world, {}, 2);

    const std::string first = bytes_from(karst_volume_export_edits, world, 1, 1);
    std::string second;
    auto keep = [&](karst_bytes bytes) { second = text_in(bytes); };
    const Owned task(answer_of(karst_volume_export_edits_task, world, 1, tile,
                               &call<decltype(keep), karst_bytes>, &keep),
                     karst_background_task_destroy);
    const std::uint64_t edited = world_hash(world);
    edit_ball(world, {3, 2, 16}, 2);
    ok(karst_background_task_run(task));
    const std::vector parts = {bytes_in(first), bytes_in(second)};
    const std::string joined = bytes_from(karst_join_edits, parts.data(), 2);
    ok(karst_volume_import_edits(world, 1, bytes_in(joined), nullptr));
    EXPECT_EQ(world_hash(world), edited);
    EXPECT_GT(answer_of(karst_tile_remove, world, 1, tile).dug, 32 * 32 * 16);
}

TEST(CEdits, VoxelsAreCopiedWithTheirSoftPaint) {
    const auto world = world_with();
    const karst_view* view = karst_world_live_view(world);
    edit_ball(world, {}, 1.5);
    edit_ball(world, {}, 3, {.kind = KARST_PAINT, .material = "gold", .weight = 60});
    const karst_voxel_grid grid = answer_of(karst_view_voxel_grid, view, 1);
    const karst_voxel_index middle =
        answer_of(karst_voxel_index_at, grid, karst_vec3{0.1, 0.1, 0.1});
    EXPECT_EQ(middle.x, 32);
    EXPECT_EQ(answer_of(karst_voxel_centre, grid, middle).y, 0.25);
    karst_voxel_range range =
        answer_of(karst_voxel_range_around, grid, karst_bounds{{-3, -3, -3}, {3, 3, 3}});
    std::vector<std::uint8_t> paint;
    each(
        [&](const karst_voxels* voxels) {
            paint.assign(voxels->paint, voxels->paint + 6 * voxels->voxel_count);
            karst_voxels moved = *voxels;
            moved.range.first.x += 20;
            EXPECT_GT(answer_of(karst_volume_write_voxels, world, 1, &moved).dug, 0);
            --moved.voxel_count;
            EXPECT_EQ(karst_volume_write_voxels(world, 1, &moved, nullptr), KARST_INVALID_ARGUMENT);
        },
        karst_view_read_voxels, view, 1, range);
    EXPECT_FALSE(is_rock_at(world, {10, -1, 0}));
    range.first.x += 20;
    each(
        [&](const karst_voxels* voxels) {
            EXPECT_TRUE(
                std::ranges::equal(paint, std::span(voxels->paint, 6 * voxels->voxel_count)));
        },
        karst_view_read_voxels, view, 1, range);
}

}  // namespace
}  // namespace karst::test
