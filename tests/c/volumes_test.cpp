#include <karst/noise.hpp>

#include "c/c_calls.hpp"

namespace karst::test {
namespace {

TEST(CVolumes, AreRedefinedUnloadedAndLoadedWithTheirEdits) {
    const auto world = world_with({}, {.database = memory_database()});
    edit_ball(world, {}, 2);
    EXPECT_GT(answer_of(karst_volume_stats, world, 1).chunks, 0);
    const Owned source(answer_of(karst_volume_copy_def, world, 1), karst_layout_destroy);
    const karst_setting tag{"tag", "new"};
    const karst_volume_def def{
        .size = sizeof def, .settings = &tag, .setting_count = 1, .source = source};
    const std::uint32_t id = answer_of(karst_volume_redefine, world, 1, &def);
    EXPECT_EQ(answer_of(karst_volume_find, world, "field"), id);
    EXPECT_EQ(text_from(karst_volume_get, world, id, "size"), "32,16,32");

    ok(karst_volume_unload(world, id));
    EXPECT_EQ(answer_of(karst_volume_find, world, "field"), 0U);
    update_until(world, [&] { return answer_of(karst_volume_prepare, world, "field"); });
    EXPECT_EQ(
        text_from(karst_volume_get, world, answer_of(karst_volume_load, world, "field"), "tag"),
        "new");
    update_until(world, [&] { return answer_of(karst_world_prefetch, world, whole_field); });
    EXPECT_FALSE(is_rock_at(world, {0, -1, 0}));
    EXPECT_TRUE(is_rock_at(world, {5, -1, 0}));
}

TEST(CVolumes, TakeSculptingWeightMapsAndTheDefaultPalette) {
    const auto first = world_with();
    edit_ball(first, {}, 2);
    const std::string edits = bytes_from(karst_volume_export_edits, first, 1, 0);
    karst_volume_def def{
        .size = sizeof def, .name = "field", .edges = {32, 16, 32}, .sculpting = bytes_in(edits)};
    EXPECT_FALSE(is_rock_at(world_from({.volumes = &def, .volume_count = 1}), {0, -1, 0}));

    const std::vector<float> all = {1, 1, 1, 1};
    const karst_weight_map gold{sizeof gold, "gold", all.data(), 2, 2};
    def = {.size = sizeof def, .name = "field", .weight_maps = &gold, .weight_map_count = 1};
    EXPECT_EQ(answer_of(karst_world_sample, world_from({.volumes = &def, .volume_count = 1}),
                        karst_vec3{0, -0.3, 0})
                  .material,
              4U);

    int id = 0;
    each(
        [&](const karst_material_def* material) {
            const auto own = world_with({}, {.materials = material, .material_count = 1});
            const std::string path = "material." + std::to_string(id++) + ".colour";
            EXPECT_EQ(text_from(karst_volume_get, own, 1, "material.0.colour"),
                      text_from(karst_volume_get, first, 1, path.c_str()));
        },
        karst_default_materials);
    EXPECT_EQ(id, 4);
}

TEST(CVolumes, TraceASplineThatSettingsHaveGivenThem) {
    const auto world = world_with({{"terrain.spline.0.name", "ramp"},
                                   {"terrain.spline.0.points.0.x", "-5"},
                                   {"terrain.spline.0.points.1.y", "2"}});
    const auto line = all_of<karst_spline_station>(karst_volume_trace, world, 1, "ramp");
    ASSERT_EQ(line.size(), 2U);
    EXPECT_EQ(line[0].position.x, -5);
    EXPECT_EQ(line[1].position.y, 2);
    EXPECT_EQ(line[1].point, 1U);
    EXPECT_TRUE(is_rock_at(world, {0, 1.5, 0}));
}

TEST(CVolumes, TakeAFormulaWithItsMaps) {
    const std::vector<float> heights = {3, 3, 3, 3};
    const karst_formula_map map{sizeof map, "shelf", heights.data(), 2, 2};
    const karst_setting formula{"terrain.formula", "height = 2 * map('shelf', raw = 1)"};
    const karst_volume_def def{.size = sizeof def,
                               .name = "field",
                               .settings = &formula,
                               .setting_count = 1,
                               .formula_maps = &map,
                               .formula_map_count = 1};
    const auto world = world_from({.volumes = &def, .volume_count = 1});
    EXPECT_TRUE(is_rock_at(world, {0, 5.5, 0}));
    EXPECT_FALSE(is_rock_at(world, {0, 6.5, 0}));
}

TEST(CVolumes, GiveTheirSurfaceInTheStyleThatIsSet) {
    const auto world = world_with({{"block", "1"}, {"size", "2,2,2"}});
    const karst_setting blocky{"style", "blocky"};
    ok(karst_volume_set_style(world, 1, &blocky, 1));
    double right_side = 0;
    std::size_t indices = 0;
    auto measure = [&](const karst_surface* surface) {
        indices = surface->index_count;
        for (const karst_vec3& at : std::span(surface->positions, surface->vertex_count)) {
            EXPECT_EQ(std::fmod(at.x, 0.5), 0);
            right_side = std::max(right_side, at.x);
        }
    };
    each(measure, karst_volume_surface, world, 1, nullptr, 0);
    EXPECT_EQ(right_side, 1);
    const std::size_t first = std::exchange(indices, 0);
    const Owned task(answer_of(karst_volume_surface_task, world, 1, nullptr,
                               &call<decltype(measure), const karst_surface*>, &measure),
                     karst_background_task_destroy);
    ok(karst_background_task_run(task));
    EXPECT_EQ(indices, first);
}

TEST(CVolumes, AreMeshedForAViewerInWholeBatches) {
    const auto world = world_with();
    karst_viewer_def def{.size = sizeof def, .has_no_visuals = 1};
    const std::uint32_t viewer = answer_of(karst_viewer_add, world, &def);
    def = {.size = sizeof def, .has_collision = 1};
    ok(karst_viewer_set(world, viewer, &def));
    ok(karst_viewer_make_ready(world, viewer));
    EXPECT_EQ(answer_of(karst_world_is_ready, world, karst_vec3{}, 2), 1);
    EXPECT_EQ(karst_world_set_mesh_budget(world, {.edits = -1}), KARST_INVALID_ARGUMENT);
    ok(karst_world_set_mesh_budget(world, {INFINITY, INFINITY, INFINITY}));
    ok(karst_world_update(world, 0));
    EXPECT_EQ(answer_of(karst_world_stats, world).is_meshing, 0);
    std::string calls;
    const karst_piece_sink sink{
        .size = sizeof sink,
        .user = &calls,
        .set = [](void* out, const karst_piece*) { *static_cast<std::string*>(out) += 's'; },
        .end_batch = [](void* out) { *static_cast<std::string*>(out) += '.'; }};
    ok(karst_world_take_meshes(world, &sink));
    EXPECT_GE(std::ranges::count(calls, 's'), answer_of(karst_world_stats, world).pieces);
    EXPECT_THAT(calls, testing::EndsWith("s."));
}

TEST(CVolumes, AnObjectKeepsTheFinishesOfItsModel) {
    const Owned ball(answer_of(karst_model_create_ellipsoid), karst_model_destroy);
    const karst_finish paint{sizeof paint, "paint", {1, 0, 0}};
    Owned<karst_model> painted;
    each(
        [&](const karst_model_def* arrays) {
            karst_model_def def = *arrays;
            def.finish_defs = &paint;
            def.finish_def_count = 1;
            painted = {answer_of(karst_model_create, &def), karst_model_destroy};
        },
        karst_model_read, ball);
    const karst_volume_def def{.size = sizeof def,
                               .name = "ball",
                               .kind = KARST_MODEL,
                               .model = painted,
                               .is_object = 1,
                               .cells = 16};
    const auto world = world_from({.volumes = &def, .volume_count = 1});
    const std::vector finishes = all_of<karst_finish>(karst_volume_finishes, world, 1);
    ASSERT_EQ(finishes.size(), 2U);
    EXPECT_STREQ(finishes[0].name, "paint");
    EXPECT_EQ(finishes[0].colour.y, 0);
}

TEST(CLayouts, APackCarriesTheGamesFilesAndCanBeCancelled) {
    const auto world = world_with();
    edit_ball(world, {}, 2);
    const karst_pack_file notes{"notes", {"abc", 3}};
    karst_bake_options options{sizeof options, &notes, 1};
    const std::string pack = bytes_from(karst_world_bake_with, world, &options);
    EXPECT_EQ(karst_is_pack(bytes_in(pack)), 1);
    EXPECT_EQ(karst_is_pack(notes.content), 0);
    const Owned layout(answer_of(karst_layout_read_pack, bytes_in(pack)), karst_layout_destroy);
    EXPECT_EQ(text_from(karst_layout_volumes, layout), "field");
    EXPECT_EQ(text_from(karst_layout_get, layout, "field", "size"), "32,16,32");
    EXPECT_EQ(text_in(all_of<karst_pack_file>(karst_layout_files, layout).at(0).content), "abc");
    EXPECT_EQ(world_hash(world_from({.layout = layout})), world_hash(world));
    options.progress = [](void*, double) { return 0; };
    EXPECT_EQ(karst_world_bake_with(
                  world, &options, [](void*, karst_bytes) {}, nullptr),
              KARST_NOT_ALLOWED);
}

TEST(CLayouts, TheGamesGroundBecomesAPatchWithAHoleMask) {
    const karst_copy_ground_def copy{.size = sizeof copy,
                                     .height = [](void*, double x, double) { return 3 + x / 10; },
                                     .area = &whole_field,
                                     .headroom = 4,
                                     .depth = 6};
    double error = -1;
    const Owned copied(answer_of(karst_layout_copy_ground, &copy, &error), karst_layout_destroy);
    EXPECT_NEAR(error, 0.01, 0.01);
    const karst_setting patch{"terrain.patch", "1"};
    const karst_volume_def def{.size = sizeof def,
                               .name = "yard",
                               .settings = &patch,
                               .setting_count = 1,
                               .source = copied};
    const auto world = world_from({.volumes = &def, .volume_count = 1});
    EXPECT_NEAR(answer_of(karst_view_ground_height, karst_world_live_view(world), 10, 0, nullptr),
                4, 0.03);
    edit_ball(world, {0, 3, 0}, 2);
    EXPECT_EQ(answer_of(karst_view_patch_at, karst_world_live_view(world), karst_vec3{0, 3, 0}),
              1U);
    each(
        [](const karst_hole_mask* mask) {
            EXPECT_EQ(mask->texels[0], 0);
            EXPECT_EQ(mask->texels[mask->rows / 2 * mask->columns + mask->columns / 2], 255);
        },
        karst_volume_holes, world, 1);
}

TEST(CGenerators, AreSetUpForEachVolumeAndSkipWhatTheyRuleOut) {
    static int tests = 0;
    static double level = 0;
    const auto set_up = [](void*, const karst_generator_volume* volume, karst_generator_fn give,
                           void* context) {
        if (volume->settings[0] == 0) {
            karst_set_last_error("the plateau needs a level");
            return KARST_INVALID_ARGUMENT;
        }
        level = std::stod(volume->settings);
        const karst_generator own{
            .size = sizeof own,
            .generate =
                [](void*, const double*, size_t columns, const double* ys, size_t rows,
                   const double*, size_t layers, float* density, uint8_t*) {
                    for (size_t i = 0; i < columns * rows * layers; ++i)
                        density[i] = static_cast<float>(ys[i / columns % rows] - level);
                },
            .holds =
                [](void*, karst_vec3 min, karst_vec3 max) {
                    ++tests;
                    if (min.y > level) return KARST_HOLDS_AIR;
                    return max.y < level ? KARST_HOLDS_ROCK : KARST_HOLDS_EITHER;
                }};
        return give(context, &own);
    };
    const karst_generator plateau{.size = sizeof plateau, .name = "plateau", .set_up = set_up};
    const karst_world_def def{.generators = &plateau, .generator_count = 1};
    EXPECT_THROW(world_with({{"terrain.generator", "plateau"}}, def), std::runtime_error);
    EXPECT_THAT(karst_last_error(), testing::HasSubstr("needs a level"));
    const auto world =
        world_with({{"terrain.generator", "plateau"}, {"terrain.generator_settings", "3"}}, def);
    EXPECT_NEAR(answer_of(karst_view_ground_height, karst_world_live_view(world), 0, 0, nullptr), 3,
                0.02);
    EXPECT_GT(tests, 0);
}

TEST(CGenerators, HaveTheNoiseAndTheRotationsOfTheLibrary) {
    EXPECT_EQ(karst_noise_2d(7, 0.3, 0.6), noise(7, 0.3, 0.6));
    EXPECT_EQ(karst_noise_3d(7, 0.3, 0.4, 0.6), noise(7, 0.3, 0.4, 0.6));
    EXPECT_TRUE(std::isnan(karst_noise_2d(7, 1e300, 0)));
    const std::array xs = {0.3, 1.7};
    const double y = 0.4;
    const double z = 0.6;
    std::array<float, 2> sums = {};
    ok(karst_add_noise_2d(7, xs.data(), 2, &z, 1, 2, sums.data()));
    ok(karst_add_noise_3d(7, xs.data(), 2, &y, 1, &z, 1, 1, sums.data()));
    EXPECT_NEAR(sums[1], 2 * noise(7, 1.7, z) + noise(7, 1.7, y, z), 1e-6);

    EXPECT_NEAR(answer_of(karst_rotation_about, karst_vec3{0, 2, 0}, 90).y, std::sqrt(0.5), 1e-12);
    EXPECT_NEAR(answer_of(karst_rotation_from_degrees, karst_vec3{180, 0, 0}).x, 1, 1e-12);
}

}  // namespace
}  // namespace karst::test
