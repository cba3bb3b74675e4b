#include <karst/import.h>
#include <karst/scene.h>
#include <karst/sqlite.h>

#include <fstream>

#include "c/c_calls.hpp"
#include "support/paths.hpp"
#include "support/scratch_folder.hpp"

namespace karst::test {
namespace {

class CFiles : public testing::Test {
protected:
    std::string file(const std::string& name) const { return (folder.path() / name).string(); }
    static void run(karst_background_task* task) {
        ok(karst_background_task_run(Owned(task, karst_background_task_destroy)));
    }

    ScratchFolder folder;
};

TEST_F(CFiles, ASqliteSaveIsReadCheckedAndCompacted) {
    const std::string name = file("wörld.db");
    const auto open = [&] {
        return world_with(
            {}, {.database = Owned(answer_of(karst_sqlite_open, name.c_str(), nullptr, nullptr),
                                   karst_database_destroy)});
    };
    auto world = open();
    edit_ball(world, {}, 2);
    ok(karst_world_save(world));
    const Owned snapshot(answer_of(karst_sqlite_open_snapshot, name.c_str()),
                         karst_database_destroy);
    EXPECT_THAT(all_of<std::string>(karst_database_verify, snapshot), testing::IsEmpty());
    EXPECT_THAT(all_of<std::string>(karst_sqlite_check, name.c_str()), testing::IsEmpty());
    EXPECT_EQ(karst_sqlite_compact(name.c_str()), KARST_IN_USE);
    EXPECT_EQ(karst_sqlite_compact(nullptr), KARST_INVALID_ARGUMENT);
    world = {};
    EXPECT_FALSE(is_rock_at(open(), {0, -1, 0}));
}

TEST_F(CFiles, AScenesRulesAndCloudsSurviveItsPack) {
    const char* const text =
        "[[volume]]\nname = 'hill'\nsize = [16, 8, 16]\n"
        "[player]\nreach = 11\n[[cloud]]\nposition = [0, 2, 0]\nopacity = 0\n";
    const Owned scene(answer_of(karst_scene_parse, text, file("a.toml").c_str()),
                      karst_scene_destroy);
    const auto world =
        world_from({.layout = Owned(answer_of(karst_scene_layout, scene), karst_layout_destroy)});
    EXPECT_EQ(answer_of(karst_scene_ground, scene), nullptr);
    std::vector<std::pair<std::string, std::string>> kept;
    each([&](const karst_pack_file* it) { kept.emplace_back(it->name, text_in(it->content)); },
         karst_scene_pack_files, scene);
    std::vector<karst_pack_file> files;
    files.reserve(kept.size());
    for (const auto& [name, content] : kept) files.push_back({name.c_str(), bytes_in(content)});
    const karst_bake_options options{sizeof options, files.data(), files.size()};
    ok(karst_export_pack(world, file("a.pack").c_str(), &options));
    const Owned copy(answer_of(karst_view_copy_region, karst_world_live_view(world),
                               karst_bounds{{0, -2, 0}, {3, 2, 3}}, 0U),
                     karst_region_copy_destroy);
    ok(karst_export_stamp(copy, file("a.stamp").c_str()));
    const Owned stamp(answer_of(karst_read_stamp, file("a.stamp").c_str()),
                      karst_region_copy_destroy);
    EXPECT_EQ(answer_of(karst_region_copy_size, stamp).y, 4);

    const Owned packed(answer_of(karst_scene_read, file("a.pack").c_str()), karst_scene_destroy);
    each(
        [&](const karst_scene_contents* contents) {
            const karst_digger_def rules{.size = sizeof rules,
                                         .settings = contents->rules,
                                         .setting_count = contents->rule_count};
            const Owned digger(answer_of(karst_digger_create, world, &rules, "ann"),
                               karst_digger_destroy);
            EXPECT_EQ(text_from(karst_digger_get, digger, "reach"), "11");
            EXPECT_EQ(text_from(karst_digger_get, digger, "may_build"), "true");
            ASSERT_EQ(contents->cloud_count, 1U);
            EXPECT_EQ(text_from(karst_smoke_get, world,
                                answer_of(karst_smoke_add, world, contents->clouds), "opacity"),
                      "0");
        },
        karst_scene_describe, packed);

    const Owned patch(answer_of(karst_scene_read, source_path("scenes/patch.toml").c_str()),
                      karst_scene_destroy);
    const Owned ground(answer_of(karst_scene_ground, patch), karst_model_destroy);
    EXPECT_GT(all_of<karst_model_def>(karst_model_read, ground).at(0).index_count, 0U);
}

TEST_F(CFiles, AnExportedHeightmapIsReadAsHeightsAndAsAnImage) {
    const auto world = world_with();
    edit_ball(world, {}, 4);
    const std::string name = file("map.png");
    const karst_export_options options{sizeof options, 33, 17, 1};
    const karst_exported_map map =
        all_of<karst_exported_map>(karst_export_heightmap, world, 1, name.c_str(), &options).at(0);
    EXPECT_GE(map.weight_map_count, 2U);
    const karst_crop middle{16, 8, 3, 2};
    const karst_heightmap_options cropped{.size = sizeof cropped, .crop = &middle};
    each(
        [&](const karst_heightmap* heights) {
            EXPECT_EQ(heights->columns, 3);
            EXPECT_NEAR(map.height_offset + map.height_scale * heights->samples[0], -4, 0.1);
        },
        karst_read_heightmap, name.c_str(), &cropped);

    run(answer_of(karst_export_heightmap_task, world, 1, file("later.png").c_str(), &options,
                  nullptr, nullptr));
    const std::string bytes = bytes_from(karst_read_image_bytes, file("later.png").c_str());
    EXPECT_EQ(karst_is_image(bytes_in(bytes)), 1);
    EXPECT_EQ(all_of<karst_image>(karst_decode_image, bytes_in(bytes)).at(0).columns, 33);
    EXPECT_EQ(all_of<karst_image>(karst_read_image, name.c_str()).at(0).rows, 17);
    EXPECT_EQ(all_of<karst_heightmap>(karst_read_brush_image, name.c_str()).at(0).rows, 17);
}

TEST_F(CFiles, NeighbouringTilesAreReadAsOneMap) {
    const std::array names = {file("west.asc"), file("east.asc")};
    for (int i = 0; i < 2; ++i)
        std::ofstream(names[i]) << "ncols 2\nnrows 2\nxllcorner " << 60 * i
                                << "\nyllcorner 0\ncellsize 30\n1 2\n3 " << 4 + i << "\n";
    const std::array files = {names[0].c_str(), names[1].c_str()};
    each(
        [](const karst_heightmap* map) {
            ASSERT_EQ(map->columns, 4);
            EXPECT_EQ(map->samples[7], 5);
        },
        karst_read_heightmap_tiles, files.data(), 2, nullptr);
}

TEST_F(CFiles, AnExportedSurfaceIsReadAsAModel) {
    const auto world = world_with({{"block", "1"}, {"size", "2,2,2"}});
    const std::int64_t triangles =
        answer_of(karst_export_surface, world, file("a.obj").c_str(), nullptr);
    run(answer_of(karst_export_surface_task, world, file("a.glb").c_str(), nullptr, nullptr,
                  nullptr));
    EXPECT_EQ(karst_is_mesh_file("a.obj"), 1);
    EXPECT_EQ(karst_is_mesh_file("a.png"), 0);
    const Owned mesh(answer_of(karst_read_mesh, file("a.obj").c_str()), karst_model_destroy);
    EXPECT_EQ(all_of<karst_model_def>(karst_model_read, mesh).at(0).index_count, 3U * triangles);
    const Owned skin(answer_of(karst_read_skin, file("a.glb").c_str(), nullptr, nullptr),
                     karst_model_destroy);
    EXPECT_GT(all_of<karst_model_def>(karst_model_read, skin).at(0).finish_def_count, 0U);
}

TEST_F(CFiles, EditsGoThroughAFile) {
    const auto world = world_with();
    const std::int64_t dug = edit_ball(world, {}, 2).dug;
    ok(karst_export_edits(world, 1, file("a.edits").c_str()));
    run(answer_of(karst_export_edits_task, world, 1, file("b.edits").c_str()));
    EXPECT_EQ(bytes_from(karst_read_edits, file("b.edits").c_str()),
              bytes_from(karst_volume_export_edits, world, 1, 0));
    EXPECT_EQ(answer_of(karst_import_edits, world_with(), 1, file("a.edits").c_str()).dug, dug);
}

}  // namespace
}  // namespace karst::test
